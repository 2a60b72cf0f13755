# Bug: The branch of an `inline if` gets no scope in C
# Why: `check` accepts the inner local (§4.11).
# Expected: it builds and exits with 0.
# Actual, from `build`: the C compiler says `conflicting types for`.
# Fails on: 0.3.27, 0.4.23
# Witness of: shadowing-without-scope
variant V1:
    c1
function main() -> int:
    let v1 = 0
    inline if true:
        let v1 = V1.c1
    return 0
