# Bug: A `match` expression that binds a name, after a generic call
# Why: Both are ordinary expressions (§4.2, §6.4).
# Expected: it is accepted.
# Actual, from `check`: it says `KeyError`.
function o1[N: int]() -> int:
    return N + 84
function main() -> int:
    let v1 = o1[0]()
    let v2 = match Result[int, int].failure(error = 0):
        Result[int, int].success as v3: Result[int, int].failure(error = 0)
        _: Result[int, int].failure(error = 0)
    return 0
