struct Cup:
    size: int

extending Cup:
    static function equal(left: const_ptr[Cup], right: const_ptr[Cup]) -> int:
        return 1

function brew(cup: Cup) -> void:
    let same = equal[Cup](cup, cup)
