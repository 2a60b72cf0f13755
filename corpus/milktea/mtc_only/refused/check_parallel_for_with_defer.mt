function brew() -> void:
    parallel for index in 0..4:
        defer: pass
