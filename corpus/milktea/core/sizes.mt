import core.lib.print

struct Padded:
    tag: ubyte
    amount: int
    last: ubyte

function main() -> int:
    print.natural("byte", ulong<-size_of(byte))
    print.natural("ushort", ulong<-size_of(ushort))
    print.natural("int", ulong<-size_of(int))
    print.natural("long", ulong<-size_of(long))
    print.natural("struct", ulong<-size_of(Padded))
    print.natural("array", ulong<-size_of(array[short, 5]))
    print.truth("pointer", size_of(ptr[int]) == size_of(ptr_uint))
    return 0
