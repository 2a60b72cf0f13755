const LETTER: ubyte = 'ab'
