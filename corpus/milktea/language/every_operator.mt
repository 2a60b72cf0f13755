external function printf(format: cstr, ...) -> int

function main() -> int:
    var n = (7 + 3 - 2) * 5 / 4 % 7
    n = (~n & 0xff | 1 ^ 2) << 2 >> 1
    n += 9
    n -= 1
    n *= 2
    n /= 3
    n %= 1000
    n &= 0x1ff
    n |= 8
    n ^= 5
    n <<= 2
    n >>= 1
    let ordered = n < 1 or n <= 2 or n > 3 and n >= 4 and not (n == 5) and n != 6
    printf(c"%d %d\n", n, int<-ordered)
    return 0
