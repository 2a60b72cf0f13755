enum Heat:
    low
    high

function brew(heat: Heat) -> void:
    match heat:
        _:
            pass
        _:
            pass
