enum Heat:
    low
    high

function brew() -> void:
    let code: int = Heat.low
