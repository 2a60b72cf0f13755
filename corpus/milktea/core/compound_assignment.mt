import core.lib.print

function main() -> int:
    var total = 100
    total += 23
    print.value("+=", total)
    total -= 3
    print.value("-=", total)
    total *= 5
    print.value("*=", total)
    total /= 7
    print.value("/=", total)
    total %= 32
    print.value("%=", total)
    total <<= 4
    print.value("<<=", total)
    total |= 21
    print.value("|=", total)
    total &= 254
    print.value("&=", total)
    total ^= 15
    print.value("^=", total)
    total >>= 2
    print.value(">>=", total)
    return 0
