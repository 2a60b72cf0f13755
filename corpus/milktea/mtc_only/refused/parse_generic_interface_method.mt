interface Mapper:
    function map[T](value: T) -> T
