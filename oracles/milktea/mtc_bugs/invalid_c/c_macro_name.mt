# Bug: A name that C defines as a macro reaches C unchanged
# Why: On record before the generator was written. Only primitive type names are reserved (§6.1).
# Expected: it builds and exits with 0.
# Actual, from `build`: the C compiler says `before numeric constant`.
# Fails on: 0.3.27, 0.4.23
# Witness of: c-macro-names
function main() -> int:
    let BUFSIZ = 0
    return 0
