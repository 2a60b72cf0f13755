struct Cup:
    size: int

function brew(cup: const_ptr[Cup]) -> void:
    unsafe:
        cup.size = 2
