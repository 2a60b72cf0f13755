struct Cup:
    size: int

extending Cup:
    function empty() -> void:
        pass

function brew(cup: Cup) -> void:
    let action = cup.empty
