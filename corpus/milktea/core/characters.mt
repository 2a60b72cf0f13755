# A char is signed, as on x86-64, so a byte above 127 widens to a negative number.
import core.lib.print

function main() -> int:
    let text = "é"
    let first = unsafe: read(text.data)
    let letter: char = 'a'
    print.value("as char", int<-first)
    print.value("as byte", ubyte<-first)
    print.value("letter", int<-letter)
    print.truth("equal", letter == 'a')
    return 0
