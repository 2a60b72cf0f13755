# Bug: In an `async` function, an `if` expression with `and` cannot give a string
# Expected: C.
# Actual, from `emit-c`: it says `unsupported type for AST normalization MilkTea::Types::StringView`.
# Fails on: 0.3.27
# Witness of: async-temporaries
async function f1(p1: bool) -> str:
    let v1 = if p1 and p1: "a" else: "b"
    return v1
function start() -> int:
    let v2 = f1(true)
    return 0
