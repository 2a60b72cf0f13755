# Bug: A `proc` type that takes an array of variants is declared before they are
# Why: A closure's parameters are ordinary ones (§5.1, §6.2).
# Expected: it builds and exits with 0.
# Actual, from `build`: the C compiler says `array type has incomplete element type`.
# Fails on: 0.3.27, 0.4.23
# Witness of: array-in-signature
variant V1:
    c1
function main() -> int:
    let v1 = proc(p1: array[V1, 1]) -> void:
        pass
    return 0
