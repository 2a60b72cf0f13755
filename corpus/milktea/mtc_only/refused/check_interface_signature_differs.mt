interface Named:
    function name() -> str

struct Cup implements Named:
    size: int

extending Cup:
    function name() -> int:
        return 0
