# Bug: The linter on a local of function type
# Why: `fn` values may be stored in locals (§3.3).
# Expected: it is accepted.
# Actual, from `check`: it says `undefined method 'nullable'`.
# Fails on: 0.3.27, 0.4.23
# Witness of: annotated-let
function f1(p1: int) -> void:
    pass
function main() -> int:
    let v1: fn(a: int) -> void = f1
    return 0
