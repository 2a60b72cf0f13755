interface Named:
    function name() -> str

struct Cup:
    size: int

function brew(cup: ref[Cup]) -> void:
    let named = adapt[Named](cup)
