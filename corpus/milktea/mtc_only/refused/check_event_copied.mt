struct Pot:
    event poured[1]

function brew(pot: ref[Pot]) -> void:
    let copy = read(pot)
