import core.lib.print

function from_byte(amount: byte) -> long:
    return long<-amount

function from_short(amount: short) -> long:
    return long<-amount

function from_int(amount: int) -> long:
    return amount

function main() -> int:
    let high: ubyte = 200
    let minus_two: int = -2
    print.value("byte", from_byte(byte<-high))
    print.value("ubyte", long<-high)
    print.value("short", from_short(-300))
    print.value("int", from_int(-70000))
    print.natural("int to uint", ulong<-(uint<-minus_two))
    print.natural("int to ulong", ulong<-minus_two)
    print.value("byte to int", int<-(byte<-high))
    return 0
