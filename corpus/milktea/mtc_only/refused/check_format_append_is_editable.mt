struct Cup:
    size: int

extending Cup:
    editable function append_format(output: int) -> void:
        pass

function brew(cup: Cup) -> void:
    let text = f"#{cup}"
