function brew() -> void:
    let size = 1
        let sugar = 2
