struct Cup:
    size: int

extending Cup:
    static function large() -> int:
        return 1

function brew() -> void:
    let maker = Cup.large
