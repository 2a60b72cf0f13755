extending int:
    function doubled() -> int:
        return this * 2

    editable function bump() -> void:
        this += 1

    static function unit() -> int:
        return 1

extending ptr[T]:
    function first() -> T:
        return unsafe: read(this)

extending span[T]:
    function is_empty() -> bool:
        return this.len == 0

extending ptr[T]?:
    function is_set() -> bool:
        return this != null

function use_all(place: ptr[int], spare: ptr[int]?, sizes: span[int]) -> int:
    var count = int.unit()
    count.bump()
    if sizes.is_empty() or spare.is_set():
        return count.doubled()
    return place.first()
