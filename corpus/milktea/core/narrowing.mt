import core.lib.print

function narrow(wide: long) -> void:
    print.value("byte", byte<-wide)
    print.value("ubyte", ubyte<-wide)
    print.value("short", short<-wide)
    print.value("ushort", ushort<-wide)
    print.value("int", int<-wide)
    print.value("uint", uint<-wide)

function main() -> int:
    let pattern: long = 81985529216486895
    narrow(pattern)
    narrow(-1)
    narrow(128)
    return 0
