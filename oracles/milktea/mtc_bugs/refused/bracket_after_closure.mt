# Bug: A statement that starts with `(` is read as a call of the closure before it
# Why: A newline ends a statement (§2.1).
# Expected: it builds and exits with 0.
# Actual, from `build`: it says `function ProcExpr expects 0 arguments, got 1`.
# Fails on: 0.3.27, 0.4.23
# Witness of: bracket-after-block
struct S1:
    x1: int
extending S1:
    function m1() -> void:
        pass
function main() -> int:
    let v1 = S1(x1 = 0)
    let v2 = proc() -> void:
        pass
    (if true: v1 else: v1).m1()
    return 0
