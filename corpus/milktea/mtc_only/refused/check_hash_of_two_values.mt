struct Cup:
    size: int

extending Cup:
    static function hash(value: const_ptr[Cup]) -> uint:
        return 1

function brew(cup: Cup) -> void:
    let code = hash[Cup](cup, cup)
