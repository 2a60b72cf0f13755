function brew() -> void:
    let found = order is Order.cup(size)
