# Bug: After `var x = nullable else:`, a store treats `x` as the nullable
# Why: `var` has the guard form too, and binds the value (§3.2).
# Expected: it prints `2\n`.
# Actual, from `build`: the C compiler says `invalid operands to binary + (have`.
# Fails on: 0.3.27, 0.4.23
# Witness of: guarded-variable-update
external function printf(format: cstr, ...) -> int
function main() -> int:
    let v1: int? = 1
    var v2 = v1 else:
        return 0
    v2 += 1
    printf(c"%d\n", v2)
    return 0
