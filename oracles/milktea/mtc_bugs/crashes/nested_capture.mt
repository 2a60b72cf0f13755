# Bug: A closure inside another names a local from outside both
# Why: Any storable value may be captured (§3.3).
# Expected: it prints `1\n`.
# Actual, from `build`: it says `unknown identifier v1`.
# Fails on: 0.3.27, 0.4.23
# Witness of: nested-capture
external function printf(format: cstr, ...) -> int
function main() -> int:
    let v1 = 1
    let v2 = proc() -> int:
        let v3 = proc() -> int:
            return v1
        return v3()
    printf(c"%d\n", v2())
    return 0
