struct Cup:
    size: int

function brew(cups: const_ptr[Cup]) -> void:
    unsafe:
        (cups + 1).size = 2
