function brew() -> void:
    parallel for row in 0..4:
        parallel for column in 0..4:
            pass
