# Bug: A field cannot be named `event`
# Expected: it prints `1\n`.
# Actual, from `build`: it says `expected event name`.
# Fails on: 0.3.27
# Witness of: fixed-since-0.3
external function printf(format: cstr, ...) -> int
struct S1:
    event: int
function main() -> int:
    printf(c"%d\n", S1(event = 1).event)
    return 0
