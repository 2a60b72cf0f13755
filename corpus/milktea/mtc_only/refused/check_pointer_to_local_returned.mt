function brew() -> ptr[int]:
    var size = 1
    return ptr_of(size)
