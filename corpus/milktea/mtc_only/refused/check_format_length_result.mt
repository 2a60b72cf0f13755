struct Cup:
    size: int

extending Cup:
    function format_len() -> int:
        return 1

function brew(cup: Cup) -> void:
    let text = f"#{cup}"
