# Bug: An `if` expression that holds `await` and gives a vector
# Why: The manual sets no such limit on `async` code (§10).
# Expected: C.
# Actual, from `emit-c`: it says `unsupported type for AST normalization MilkTea::Types::Vector`.
# Fails on: 0.3.27, 0.4.23
# Witness of: async-temporaries
async function f1(p1: int) -> int:
    return p1
async function f2() -> int:
    let v1 = if 0 < await f1(0): ivec2() else: ivec2()
    return 0
function start() -> int:
    let v2 = f2()
    return 0
