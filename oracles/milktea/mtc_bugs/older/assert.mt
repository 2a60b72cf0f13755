# Bug: There is no `assert`
# Expected: it builds and exits with 0.
# Actual, from `build`: it says `unknown callable assert`.
# Fails on: 0.3.27
# Witness of: assert
function main() -> int:
    assert(true, "holds")
    return 0
