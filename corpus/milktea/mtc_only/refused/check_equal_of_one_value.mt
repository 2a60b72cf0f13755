struct Cup:
    size: int

extending Cup:
    static function equal(left: const_ptr[Cup], right: const_ptr[Cup]) -> bool:
        return true

function brew(cup: Cup) -> void:
    let same = equal[Cup](cup)
