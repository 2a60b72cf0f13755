interface Named:
    function name() -> str

struct Cup implements Named:
    size: int

extending Cup:
    editable function name() -> str:
        return "cup"
