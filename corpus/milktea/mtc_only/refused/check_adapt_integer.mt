interface Named:
    function name() -> str

function brew(size: ref[int]) -> void:
    adapt[Named](size)
