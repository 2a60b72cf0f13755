struct Cup:
    size: int

extending Cup:
    function format_len(width: int) -> ptr_uint:
        return 1

function brew(cup: Cup) -> void:
    let text = f"#{cup}"
