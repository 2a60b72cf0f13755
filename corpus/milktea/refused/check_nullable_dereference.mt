function first(items: ptr[int]?) -> int:
    unsafe:
        return read(items)

function main() -> int:
    return 0
