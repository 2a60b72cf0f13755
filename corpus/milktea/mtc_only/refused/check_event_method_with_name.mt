event closed[1]

function brew(listener: fn() -> void):
    closed.subscribe(listener = listener)
