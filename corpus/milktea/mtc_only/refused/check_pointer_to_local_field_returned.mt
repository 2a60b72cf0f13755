struct Cup:
    size: int

function brew() -> ptr[int]:
    var cups: array[Cup, 2]
    return ptr_of(cups[0].size)
