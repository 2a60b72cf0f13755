# Bug: Strings have no `+`
# Expected: it prints `1\n`.
# Actual, from `build`: it says `operator + does not support str/cstr concatenation`.
# Fails on: 0.3.27
# Witness of: concatenation
external function printf(format: cstr, ...) -> int
function main() -> int:
    let v1 = "a"
    printf(c"%d\n", v1 + "b" == "ab")
    return 0
