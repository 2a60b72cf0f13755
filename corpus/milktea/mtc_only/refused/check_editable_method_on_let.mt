struct Cup:
    size: int

extending Cup:
    editable function empty() -> void:
        this.size = 0

function brew(cup: Cup) -> void:
    cup.empty()
