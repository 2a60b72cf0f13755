# Bug: A tuple inside a closure
# Why: A tuple literal is a primary expression (§5.1).
# Expected: C.
# Actual, from `emit-c`: it says `unsupported proc capture expression`.
# Fails on: 0.3.27, 0.4.23
# Witness of: unsupported-in-closure
function main() -> int:
    let v1 = proc() -> void:
        let v2 = (0, 0)
    return 0
