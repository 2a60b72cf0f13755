# Bug: A closure's parameter that is named by a C keyword reaches C unchanged
# Why: Only primitive type names are reserved (§6.1). A function's parameter is renamed.
# Expected: it builds and exits with 0.
# Actual, from `build`: the C compiler says `storage class specified for unnamed parameter`.
# Fails on: 0.3.27, 0.4.23
# Witness of: c-keyword-in-closure
function main() -> int:
    let v1 = proc(auto: int) -> int:
        return auto
    return 0
