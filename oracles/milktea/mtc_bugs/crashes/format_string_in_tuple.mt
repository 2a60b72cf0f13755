# Bug: A format string inside a tuple
# Why: A format string is a literal (§2.3).
# Expected: C.
# Actual, from `emit-c`: it says `unprepared format string reached raw lowering`.
function main() -> int:
    let v1 = (f"", 0)
    return 0
