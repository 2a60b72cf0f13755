event closed[1]

function brew(count: int, listener: fn() -> void):
    closed.subscribe(count, listener)
