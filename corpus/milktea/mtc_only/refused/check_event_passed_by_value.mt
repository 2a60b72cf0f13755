struct Pot:
    event poured[1]

function brew(pot: Pot) -> void:
    pass
