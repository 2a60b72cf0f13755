function brew(done: Result[void, str]) -> void:
    let value = done else:
        return
