# Bug: A field pattern, beside an arm whose payload is one struct
# Why: Arms with and without field patterns may be mixed (§4.2).
# Expected: it builds and exits with 0.
# Actual, from `build`: it says `undefined method 'arguments'`.
# Fails on: 0.3.27, 0.4.23
# Witness of: record-payload-patterns
struct S1:
    x1: int
variant V1:
    c1(x2: S1)
    c2(x3: int)
function main() -> int:
    let v1 = V1.c2(x3 = 0)
    match v1:
        V1.c1:
            pass
        V1.c2(x3):
            pass
    return 0
