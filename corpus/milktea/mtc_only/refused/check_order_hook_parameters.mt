struct Cup:
    size: int

extending Cup:
    static function order(left: Cup) -> int:
        return 0

function brew(cup: Cup) -> void:
    let rank = order[Cup](cup, cup)
