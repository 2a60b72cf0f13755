# Bug: A closure names a local only in the `else` block of a `let`
# Why: Any storable value may be captured (§3.3).
# Expected: it prints `1\n`.
# Actual, from `build`: it says `unknown identifier v1`.
# Fails on: 0.3.27, 0.4.23
# Witness of: capture-in-let-else
external function printf(format: cstr, ...) -> int
function main() -> int:
    let v1 = 1
    let v2 = proc(p1: Option[int]) -> int:
        let v3 = p1 else:
            return v1
        return v3
    printf(c"%d\n", v2(Option[int].none))
    return 0
