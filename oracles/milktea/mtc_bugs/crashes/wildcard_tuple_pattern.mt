# Bug: The pattern `(_, _)`
# Why: Each element of a tuple pattern may be `_` (§4.2).
# Expected: it builds and exits with 0.
# Actual, from `build`: it says `unsupported IR expression NilClass`.
# Fails on: 0.3.27, 0.4.23
# Witness of: wildcard-tuple-pattern
function main() -> int:
    let v1 = (0, 0)
    match v1:
        (_, _):
            pass
        _:
            pass
    return 0
