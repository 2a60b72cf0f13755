# Bug: `==` on constant structs is not folded
# Why: It "folds at compile time" (§3.4b).
# Expected: it builds and exits with 0.
# Actual, from `build`: the C compiler says `initializer element is not constant`.
# Fails on: 0.3.27, 0.4.23
# Witness of: const-computed-aggregate
struct S1:
    x1: int
const C1: bool = S1(x1 = 0) == S1(x1 = 0)
function main() -> int:
    let v1 = C1
    return 0
