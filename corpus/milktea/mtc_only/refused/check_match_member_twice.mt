enum Heat:
    low
    high

function brew(heat: Heat) -> void:
    match heat:
        Heat.low | Heat.high | Heat.low:
            pass
