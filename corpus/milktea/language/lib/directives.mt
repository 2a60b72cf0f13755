external

include "math.h"
link "m"
compiler_flag "-DDIRECTIVES"

@[packed]
struct Pair = c"div_t":
    quot: int
    rem: int

union Either = c"either":
    whole: int
    part: float

external function cbrt(value: double) -> double
