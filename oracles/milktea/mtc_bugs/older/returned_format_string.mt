# Bug: A function cannot return a format string
# Expected: it prints `1\n`.
# Actual, from `build`: it says `formatted string temporaries cannot be returned as borrowed text`.
# Fails on: 0.3.27
# Witness of: fixed-since-0.3
external function printf(format: cstr, ...) -> int
function f1(p1: int) -> str:
    return f"#{p1}"
function main() -> int:
    printf(c"%d\n", f1(1) == "1")
    return 0
