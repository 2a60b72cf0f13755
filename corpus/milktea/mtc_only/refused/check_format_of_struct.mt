struct Cup:
    size: int

function brew(cup: Cup) -> void:
    let text = f"#{cup}"
