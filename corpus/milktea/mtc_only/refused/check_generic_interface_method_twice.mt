interface Mapper[T]:
    function map() -> T
    function map() -> T
