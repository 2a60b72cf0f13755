interface Named:
    function name() -> str

function greet[T implements Named](guest: T) -> void:
    pass

function brew() -> void:
    greet(1)
