event poured[2](int)

function brew() -> void:
    poured.emit()
