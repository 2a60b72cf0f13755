interface Named:
    function name() -> str

function brew(named: dyn[Named]) -> void:
    named.title()
