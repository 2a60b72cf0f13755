struct Cup:
    size: int

extending Cup:
    static function hash(value: const_ptr[Cup]) -> uint:
        return 1

function brew() -> void:
    let code = hash[Cup](Cup(size = 1))
