interface Named:
    function name() -> str

function brew[T implements Named and Named]() -> void:
    pass
