# Bug: In a generic struct's field, a type parameter in a tuple is not substituted
# Why: Perhaps the same cause as refused/tuple_type_argument.
# Expected: it prints `1\n`.
# Actual, from `build`: it says `field main.S1[int].x1 expects (T1, int), got (int, int)`.
# Fails on: 0.3.27, 0.4.23
# Witness of: generic-tuple-field
external function printf(format: cstr, ...) -> int
struct S1[T1]:
    x1: (T1, int)
function main() -> int:
    let v1 = S1[int](x1 = (1, 2))
    printf(c"%d\n", v1.x1._0)
    return 0
