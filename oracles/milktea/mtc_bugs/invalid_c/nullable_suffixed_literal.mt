# Bug: A suffixed literal is not wrapped for a nullable parameter
# Why: `0l` is a `long`, and a `long?` holds one (§2.3, §6.3).
# Expected: it builds and exits with 0.
# Actual, from `build`: the C compiler says `incompatible type for argument 1 of`.
# Fails on: 0.3.27, 0.4.23
# Witness of: nullable-suffixed-literal
function f1(p1: long?) -> void:
    pass
function main() -> int:
    f1(0l)
    return 0
