function brew() -> void:
    let size = 1
    let place = ref_of(size)
