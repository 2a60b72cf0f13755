# Bug: `Option[T]` and `Option[T?]` are taken for one type
# Why: `T?` is valid for any type (§6.3).
# Expected: it builds and exits with 0.
# Actual, from `build`: the C compiler says `incompatible types when initializing`.
# Fails on: 0.3.27, 0.4.23
# Witness of: nullable-type-argument
enum E1:
    e1
function f1() -> Option[int]:
    var v1 = Option[E1?].none else:
        return Option[int].none
    v1 = Option[E1].none?
    return Option[int].none
function main() -> int:
    let v2 = f1()
    return 0
