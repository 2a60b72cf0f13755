struct Cup:
    size: int

extending Cup:
    static function default(size: int) -> Cup:
        return Cup(size = size)

function brew() -> void:
    let cup = default[Cup]
