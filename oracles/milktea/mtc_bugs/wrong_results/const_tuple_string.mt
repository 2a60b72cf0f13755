# Bug: A string from a `const` block's tuple has a wrong length
# Why: Two empty strings are joined (§3.2, §5.3).
# Expected: it builds and exits with 0.
# Actual, from `build`: it aborts with `exceeds the scratch buffer budget`.
# Fails on: 0.3.27, 0.4.23
# Witness of: const-tuple
const C1 -> (str, str):
    return ("", "")
function main() -> int:
    let v1 = C1._0 + ""
    return 0
