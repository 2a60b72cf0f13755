external

include "math.h"
include "stdlib.h"
include "string.h"
link "m"
compiler_flag "-DMILK_TEA_CORPUS"

struct Quotient = c"div_t":
    quot: int
    rem: int

external function div(dividend: int, divisor: int) -> Quotient
external function frexp(amount: double, exponent: ptr[int]) -> double
external function strlen(text: cstr) -> ptr_uint
external function memcmp(left: const_ptr[void], right: const_ptr[void], count: ptr_uint) -> int
external function rand_r(seed: ptr[uint]) -> int
external function free(block: ptr[void]) -> void
