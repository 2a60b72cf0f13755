enum Heat:
    low
    high

function brew(heat: Heat) -> void:
    let Heat(low) = heat
