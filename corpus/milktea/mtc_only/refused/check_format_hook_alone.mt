struct Cup:
    size: int

extending Cup:
    function format_len() -> ptr_uint:
        return 0

function brew(cup: Cup) -> void:
    let text = f"#{cup}"
