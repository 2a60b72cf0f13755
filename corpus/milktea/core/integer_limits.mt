import core.lib.print

function main() -> int:
    let least_byte: byte = -128
    let most_ubyte: ubyte = 255
    let least_short: short = -32768
    let most_ushort: ushort = 65535
    let most_int: int = 2147483647
    let most_uint: uint = 4294967295
    let most_long: long = 9223372036854775807
    let zero_ulong: ulong = 0
    let offset: ptr_int = -5
    let size: ptr_uint = 5
    print.value("byte", least_byte)
    print.value("ubyte", most_ubyte)
    print.value("short", least_short)
    print.value("ushort", most_ushort)
    print.value("int", -most_int - 1)
    print.value("uint", most_uint)
    print.value("long", -most_long - 1)
    print.natural("ulong", ~zero_ulong)
    print.value("ptr_int", long<-offset)
    print.natural("ptr_uint", ulong<-size)
    return 0
