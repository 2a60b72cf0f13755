interface Named:
    function name() -> str

function brew() -> void:
    adapt[Named]()
