struct Cup:
    size: int

extending Cup:
    static function equal(left: Cup, right: Cup) -> bool:
        return true

function brew(cup: Cup) -> void:
    let same = equal[Cup](cup, cup)
