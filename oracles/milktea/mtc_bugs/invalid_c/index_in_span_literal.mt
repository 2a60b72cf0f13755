# Bug: An index inside a span that is indexed calls a C helper that is not emitted
# Why: `span[T](data = ..., len = ...)` is an ordinary expression (§7).
# Expected: it prints `0\n`.
# Actual, from `build`: the C compiler says `undefined reference`.
# Fails on: 0.3.27, 0.4.23
# Witness of: undeclared-index-helper
external function printf(format: cstr, ...) -> int
function main() -> int:
    var v1 = array[int, 2](0, 0)
    printf(c"%d\n", span[int](data = ptr_of(v1[0]), len = 2)[0])
    return 0
