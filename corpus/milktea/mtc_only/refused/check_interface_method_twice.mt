interface Named:
    function name() -> str
    function name() -> str
