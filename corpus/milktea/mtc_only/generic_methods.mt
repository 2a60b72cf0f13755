struct Pair[A, B]:
    first: A
    second: B

variant Maybe[T]:
    just(value: T)
    nothing

extending Pair[A, B]:
    static function of(first: A, second: B) -> Pair[A, B]:
        return Pair[A, B](first = first, second = second)

    function swapped() -> Pair[B, A]:
        return Pair[B, A](first = this.second, second = this.first)

    editable function set_first(first: A) -> void:
        this.first = first

    function paired[C](other: C) -> Pair[A, C]:
        return Pair[A, C](first = this.first, second = other)

extending Maybe[T]:
    function or_else(fallback: T) -> T:
        match this:
            Maybe.just as found:
                return found.value
            Maybe.nothing:
                return fallback

extending span[T]:
    function head() -> T:
        return this[0]

extending ptr[T]:
    function target() -> T:
        return unsafe: read(this)

function shuffle(cups: span[int], place: ptr[long]) -> long:
    var pair = Pair[int, bool].of(1, true)
    pair.set_first(cups.head())
    let other = pair.swapped().paired(2.5)
    return if other.first: place.target() else: long<-Maybe[int].nothing.or_else(3)
