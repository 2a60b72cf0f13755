struct Cup:
    size: int

extending Cup:
    static function hash(cup: Cup) -> uint:
        return 0

function brew(cup: Cup) -> void:
    let code = hash[Cup](cup)
