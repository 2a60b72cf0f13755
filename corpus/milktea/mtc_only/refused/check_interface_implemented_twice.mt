interface Marked:
    function mark() -> void

struct Cup implements Marked, Marked:
    size: int

extending Cup:
    function mark() -> void:
        pass
