# Bug: A format string inside a tuple
# Why: A format string is a literal (§2.3).
# Expected: C.
# Actual, from `emit-c`: it says `unprepared format string reached raw lowering`.
# Fails on: 0.3.27, 0.4.23
# Witness of: complex-tuple-item
function main() -> int:
    let v1 = (f"", 0)
    return 0
