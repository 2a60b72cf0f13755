import core.lib.print

struct Couple[A, B]:
    first: A
    second: B

variant Either[L, R]:
    left(item: L)
    right(item: R)

function larger[T](one: T, other: T) -> T:
    return if one > other: one else: other

function capacity[N](buffer: ref[str_buffer[N]]) -> ptr_uint:
    return read(buffer).capacity()

function main() -> int:
    let couple = Couple[str, int](first = "larger", second = larger(3, 9))
    print.value(couple.first, couple.second)
    var buffer: str_buffer[24]
    print.natural("capacity", ulong<-capacity(buffer))
    print.value("zero", zero[int])
    match Either[int, str].right(item = "right"):
        Either.left as left:
            print.value("left", left.item)
        Either.right as right:
            print.line(right.item)
    return 0
