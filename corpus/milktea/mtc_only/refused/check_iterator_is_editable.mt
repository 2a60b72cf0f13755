struct Cup:
    size: int

extending Cup:
    editable function iter() -> Cup:
        return this

function brew(cup: ref[Cup]) -> void:
    for sip in read(cup): pass
