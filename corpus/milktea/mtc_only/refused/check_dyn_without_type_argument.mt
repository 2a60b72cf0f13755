interface Mapper[T]:
    function map(value: T) -> T

function brew(mapper: dyn[Mapper]) -> void:
    pass
