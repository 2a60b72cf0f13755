struct Cup:
    size: int

extending Cup:
    function empty() -> void:
        this.size = 0
