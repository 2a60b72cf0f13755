# Bug: `read(a[i]).x`, twice in a statement, follows one pointer too few
# Why: `read` follows a pointer (§4.5, §7).
# Expected: it prints `1\n`.
# Actual, from `build`: the C compiler says `is a pointer; did you mean to use`.
# Fails on: 0.3.27, 0.4.23
# Witness of: member-through-element
external function printf(format: cstr, ...) -> int
struct S1:
    x1: int
function main() -> int:
    var v1 = S1(x1 = 1)
    var v2 = array[ptr[S1], 1](ptr_of(v1))
    let v3 = 0
    unsafe:
        let v4 = read(v2[v3]).x1 + read(v2[v3]).x1
        printf(c"%d\n", v4 - 1)
    return 0
