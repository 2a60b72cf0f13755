# Bug: An array cannot be sliced
# Expected: it prints `2\n`.
# Actual, from `build`: it says `range expression can only be used as a for-loop iterable or range index target`.
# Fails on: 0.3.27
# Witness of: slices
external function printf(format: cstr, ...) -> int
function main() -> int:
    var v1 = array[int, 3](1, 2, 3)
    let v2 = v1[1..3]
    printf(c"%d\n", v2[0])
    return 0
