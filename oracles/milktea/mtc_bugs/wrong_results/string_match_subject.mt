# Bug: A `match` on a string evaluates its subject once for each arm
# Why: The subject is one expression (§4.2).
# Expected: it prints `\n`.
# Actual, from `build`: it prints `\n\n`.
# Fails on: 0.3.27, 0.4.23
# Witness of: evaluated-twice
external function printf(format: cstr, ...) -> int
function f1() -> str:
    printf(c"%.*s\n", int<-"".len, "".data)
    return ""
function main() -> int:
    match f1():
        "b":
            pass
        "":
            pass
        _:
            pass
    return 0
