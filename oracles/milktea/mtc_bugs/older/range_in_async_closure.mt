# Bug: In an `async` function, a closure cannot loop over a range
# Expected: C.
# Actual, from `emit-c`: it says `unsupported proc capture expression MilkTea::AST::RangeExpr`.
# Fails on: 0.3.27
# Witness of: async-closure-range
async function f1() -> int:
    let v1 = proc() -> void:
        for v2 in 0..1:
            pass
    return 0
function start() -> int:
    let v3 = f1()
    return 0
