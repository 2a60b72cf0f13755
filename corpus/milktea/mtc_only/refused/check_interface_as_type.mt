interface Named:
    function name() -> str

function brew(named: Named) -> void:
    pass
