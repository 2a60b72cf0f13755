# Bug: Another module's public variable cannot be borrowed
# Why: `public` exports a `var` (§3.1).
# Expected: it is accepted.
# Actual, from `check`: it says `unknown name first`.
# Fails on: 0.3.27, 0.4.23
# Witness of: imported-variable-write
import first
function main() -> int:
    let v1 = ref_of(first.g1)
    return 0
