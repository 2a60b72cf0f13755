import core.lib.print

function main() -> int:
    print.value("decimal", 1_000_000)
    print.value("hexadecimal", 0x7fff_FFFF)
    print.value("binary", 0b1010_0101)
    print.value("zero", 0)
    print.value("negative", -17)
    return 0
