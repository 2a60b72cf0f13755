struct Box[T]:
    item: T

extending Box[T]:
    function put(item: T) -> void:
        this.item = item
