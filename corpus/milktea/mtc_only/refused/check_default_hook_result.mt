struct Cup:
    size: int

extending Cup:
    static function default() -> int:
        return 0

function brew() -> void:
    let cup = default[Cup]
