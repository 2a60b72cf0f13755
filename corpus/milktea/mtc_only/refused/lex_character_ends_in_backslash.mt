const LETTER: ubyte = '\
