const LETTER: ubyte = '
