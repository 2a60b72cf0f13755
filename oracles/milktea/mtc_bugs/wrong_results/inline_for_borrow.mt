# Bug: An argument is not borrowed inside `inline for`
# Why: A `var` is borrowed for a `ref` parameter (§6.2).
# Expected: it builds and exits with 0.
# Actual, from `build`: it dies of `SIGSEGV`.
# Fails on: 0.3.27, 0.4.23
# Witness of: wide-literal-inference
enum E1: int
    e1 = 0
function f1(p1: ref[long]) -> int:
    let v1 = read(p1)
    return 0
function main() -> int:
    inline for h1 in members_of(E1):
        var v2 = 0l
        f1(v2)
    return 0
