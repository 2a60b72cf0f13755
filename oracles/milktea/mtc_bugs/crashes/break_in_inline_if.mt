# Bug: `break` under `inline if` loses its loop
# Why: It is inside a loop (§4.3, §4.11).
# Expected: it builds and exits with 0.
# Actual, from `build`: it says `break must be inside a loop`.
# Fails on: 0.3.27, 0.4.23
# Witness of: jump-in-inline-branch
function main() -> int:
    for v1 in 0..2:
        inline if true:
            break
    return 0
