# Bug: `module.array[0]` is read as a specialisation
# Why: `public` exports a `var`, and an array can be indexed (§3.1, §5.2).
# Expected: it prints `1\n`.
# Actual, from `build`: it says `specialized name first.g1[...] must be called`.
# Fails on: 0.3.27, 0.4.23
# Witness of: imported-array-index
import first
external function printf(format: cstr, ...) -> int
function main() -> int:
    printf(c"%d\n", first.g1[0])
    return 0
