interface Named:
    function name() -> str

struct Cup implements Named[int]:
    size: int
