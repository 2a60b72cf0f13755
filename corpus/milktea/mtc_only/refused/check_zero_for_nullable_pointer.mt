function brew() -> void:
    let place: ptr[int]? = zero[ptr[int]]
