# Bug: `inline match` never takes its `_` arm
# Why: `_` matches whatever no other arm does (§4.2, §4.10).
# Expected: it prints `2\n`.
# Actual, from `build`: it prints nothing.
# Fails on: 0.3.27, 0.4.23
# Witness of: inline-match-wildcard
external function printf(format: cstr, ...) -> int
function main() -> int:
    inline match 5:
        0:
            printf(c"%d\n", 1)
        _:
            printf(c"%d\n", 2)
    return 0
