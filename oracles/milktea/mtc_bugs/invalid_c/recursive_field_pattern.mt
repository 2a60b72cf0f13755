# Bug: A field pattern binds the pointer that C holds for a recursive nullable field
# Why: Recursive variants are supported, and a pattern binds the field (§3.4b, §4.2).
# Expected: it builds and exits with 0.
# Actual, from `build`: the C compiler says `invalid initializer`.
# Fails on: 0.3.27, 0.4.23
# Witness of: recursive-field-pattern
variant V1:
    c1
    c2(x1: V1?)
function main() -> int:
    let v1: V1? = null
    match V1.c1:
        V1.c2(x1):
            pass
        _:
            pass
    return 0
