struct Cup:
    size: int

extending Cup:
    static function order(left: const_ptr[Cup], right: const_ptr[Cup]) -> int:
        return 0

function brew(cup: Cup) -> void:
    let rank = order[Cup](left = cup, right = cup)
