struct Cup:
    size: int

extending Cup:
    static function order(left: const_ptr[Cup], right: const_ptr[Cup]) -> bool:
        return true

function brew(cup: Cup) -> void:
    let rank = order[Cup](cup, cup)
