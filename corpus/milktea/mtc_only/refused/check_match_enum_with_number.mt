enum Heat:
    low
    high

function brew(heat: Heat) -> void:
    match heat:
        0:
            pass
