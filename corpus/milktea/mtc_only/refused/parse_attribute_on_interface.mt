@[packed]
interface Named:
    function name() -> str
