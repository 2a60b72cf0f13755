interface Sized:
    function size() -> int

struct Pair[A, B]:
    first: A
    second: B

struct Box[T] implements Sized:
    item: T

variant Either[L, R]:
    left(value: L)
    right(value: R)

extending Pair[A, B]:
    static function of(first: A, second: B) -> Pair[A, B]:
        return Pair[A, B](first = first, second = second)

    function swapped() -> Pair[B, A]:
        return Pair[B, A].of(this.second, this.first)

    function with_first[C](first: C) -> Pair[C, B]:
        return Pair[C, B](first = first, second = this.second)

    editable function set_second(second: B) -> void:
        this.second = second

extending Box[T]:
    function size() -> int:
        return int<-size_of(T)

    function mapped[U](change: fn(item: T) -> U) -> Box[U]:
        return Box[U](item = change(this.item))

extending Either[L, R]:
    function is_left() -> bool:
        match this:
            Either.left:
                return true
            Either.right:
                return false

function is_big(amount: int) -> bool:
    return amount > 9

function measure[T implements Sized](item: ref[T]) -> int:
    return item.size()

function first_of[T](items: span[T], spare: ptr[T]?, make: proc(index: int) -> T) -> T:
    if items.len > 0:
        return items[0]
    let place = spare else:
        return make(0)
    return unsafe: read(place)

function use_all(place: ptr[Pair[int, str]], sizes: span[int]) -> int:
    var pair = Pair[int, str].of(1, "one")
    let handle = ref_of(pair)
    handle.set_second("two")
    unsafe: place.set_second("three")
    let turned = handle.swapped().with_first(2.5)
    var box = Box[int](item = turned.second)
    var flag = box.mapped(is_big)
    let either = Either[int, str].right(value = "right")
    if either.is_left():
        return first_of(sizes, null, proc(index: int) -> int: index)
    return measure(ref_of(box)) + measure[Box[bool]](flag)
