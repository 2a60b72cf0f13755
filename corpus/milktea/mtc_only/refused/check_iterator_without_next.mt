struct Cup:
    size: int

extending Cup:
    function iter() -> Cup:
        return this

function brew(cup: Cup) -> void:
    for sip in cup:
        pass
