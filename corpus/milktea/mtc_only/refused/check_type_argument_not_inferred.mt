function make[T]() -> void:
    pass

function brew() -> void:
    make()
