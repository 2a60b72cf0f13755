struct Box[T]:
    item: T

extending Box[U]:
    function size() -> int:
        return 1
