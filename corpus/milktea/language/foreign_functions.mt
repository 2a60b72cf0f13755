import core.lib.print
import language.lib.raw

foreign function length(text: str as cstr) -> ptr_uint = raw.strlen
foreign function fraction(amount: double, out exponent: int) -> double = raw.frexp
foreign function compare(in left: int as const_ptr[void], in right: int as const_ptr[void], count: ptr_uint) -> int = raw.memcmp
public foreign function advance(inout seed: uint) -> int = raw.rand_r
public foreign function release(consuming block: ptr[void]) -> void = raw.free

function main() -> int:
    var exponent = 0
    let scaled = fraction(48.0, exponent) * 100.0
    print.value("fraction", int<-scaled)
    print.value("exponent", exponent)
    print.natural("length", ulong<-length("matcha"))
    print.value("same", compare(exponent, exponent, size_of(int)))
    print.value("remainder", raw.div(17, 5).rem)
    return 0
