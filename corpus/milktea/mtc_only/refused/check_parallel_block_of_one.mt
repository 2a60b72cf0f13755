function brew() -> void:
    parallel:
        brew()
