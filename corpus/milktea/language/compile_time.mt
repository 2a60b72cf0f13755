import core.lib.print

enum Brew: ubyte
    hot = 0
    iced = 1

struct Cup:
    volume: short
    price: long

const function cube(side: int) -> int:
    return side * side * side

const BREW: Brew = Brew.iced
const VERBOSE: bool = false
const FIRST_BIG_CUBE -> int:
    var side: int = 1
    while cube(side) < 100:
        side = side + 1
    return cube(side)

static_assert(size_of(int) == 4, "int has four bytes")

when BREW:
    Brew.hot:
        function degrees() -> int:
            return 85
    Brew.iced:
        function degrees() -> int:
            return 4

function main() -> int:
    static_assert(align_of(Cup) >= align_of(short), "a struct is as aligned as its fields")
    print.value("cube", FIRST_BIG_CUBE)
    print.value("degrees", degrees())
    print.natural("offset", ulong<-offset_of(Cup, price))
    when BREW:
        Brew.hot:
            print.line("steam")
        Brew.iced:
            print.line("ice")
    inline match BREW:
        Brew.iced:
            print.line("straw")
    inline if VERBOSE:
        print.line("verbose")
    else:
        print.line("quiet")
    inline while VERBOSE:
        print.line("never unrolled")
    return 0
