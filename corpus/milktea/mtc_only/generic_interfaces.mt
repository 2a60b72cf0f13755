interface Mapper[T]:
    function map(value: T) -> T

interface Named:
    function name() -> str
    editable function rename(name: str) -> void

interface Made:
    static function make() -> int

struct Doubler implements Mapper[int], Named, Made:
    label: str

struct Holder[T implements Named]:
    held: T

extending Doubler:
    function map(value: int) -> int:
        return value * 2

    function name() -> str:
        return this.label

    editable function rename(name: str) -> void:
        this.label = name

    static function make() -> int:
        return 1

function describe[T implements Named and Made](target: ref[T]) -> int:
    target.rename("twice")
    return int<-target.name().len + T.make()

function dispatch() -> int:
    var holder = Holder[Doubler](held = Doubler(label = "double"))
    let mapper: dyn[Mapper[int]] = adapt[Mapper[int]](ref_of(holder.held))
    var named = adapt[Named](ref_of(holder.held))
    named.rename("again")
    return mapper.map(describe(holder.held)) + int<-named.name().len
