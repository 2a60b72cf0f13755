struct Box[T]:
    item: T

variant Either[L, R]:
    left(value: L)
    right(value: R)

function first[T](items: span[T]) -> T:
    return items[0]

function unbox[T](box: Box[T]) -> T:
    let item = box.item
    return item

function is_set[T](place: ptr[T]?) -> bool:
    return place != null

function is_left[L, R](either: Either[L, R]) -> bool:
    match either:
        Either.left:
            return true
        _:
            return false

function call[A, R](step: fn(value: A) -> R, value: A) -> R:
    return step(value)

function apply[A, R](step: proc(value: A) -> R, value: A) -> R:
    let result = step(value)
    return result

function swap[T](left: ref[T], right: ref[T]) -> void:
    let kept = read(left)
    read(left) = read(right)
    read(right) = kept

function sum[N](items: array[int, N]) -> int:
    var total = 0
    var index = 0
    while index < 2:
        if items[index] > 0 and not (index == 9):
            total += items[index]
        index += 1
    for item in items:
        defer: total -= item
    return total

function pending[T](task: Task[T]) -> Task[T]:
    return task

function widen(value: int) -> long:
    return value

const COUNT: int = 2

function infer(cups: span[int], place: ptr[int]?, task: Task[int]) -> long:
    var left = first(cups)
    var right = unbox(Box[int](item = 2))
    swap(left, right)
    let _kept = pending(task)
    if is_set(place) or is_left(Either[int, str].left(value = 1)):
        return call(widen, left) + apply(widen, right)
    return apply[int, long](proc(value: int) -> long: value, sum[COUNT](array[int, 2](1, 2)))
