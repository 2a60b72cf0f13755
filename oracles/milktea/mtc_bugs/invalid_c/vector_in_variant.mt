# Bug: A vector in a generic variant lacks its C type
# Why: Any type can be a type argument (§6.4).
# Expected: it builds and exits with 0.
# Actual, from `build`: the C compiler says `unknown type name`.
# Fails on: 0.3.27, 0.4.23
# Witness of: undeclared-c-type
variant V1[T1, T2]:
    c1(x1: T1)
function main() -> int:
    let v1 = V1[ivec2, int].c1(x1 = ivec2())
    return 0
