function add(left: int, right: int) -> int:
    return left + right

var sum: int = add(1, 2)
