struct Cup:
    size: int

extending Cup:
    editable function format_len() -> ptr_uint:
        return 1

function brew(cup: Cup) -> void:
    let text = f"#{cup}"
