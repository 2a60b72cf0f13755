import mtc_only.lib.bindings as c

foreign function fill(levels: span[int]) -> int = c.kettle_fill(levels.data, levels.len)
foreign function square(mode: int) -> int = c.kettle_set(mode * mode, uint<-mode)
foreign function switch_on(lamps: uint) -> int = c.kettle_set(-1 + c.KETTLE_MAX, lamps)
foreign function pick(is_on: bool, modes: span[int]) -> int = c.kettle_set(if is_on: modes[0] else: 0, 0)
foreign function find_twice(name: str as cstr) -> int = c.kettle_find(name, name)
foreign function data[T](place: ptr[T] as ptr[void]) -> ptr[T] = c.kettle_data

function next_mode() -> int:
    return 2

function operate(levels: span[int], name: str, place: ptr[int]) -> int:
    var fixed = array[int, 2](1, 2)
    let first = square(next_mode())
    square(first + 1)
    var total = fill(levels) + fill(fixed) + switch_on(1) + pick(first > 1, levels)
    total = find_twice(name)
    if square(3) > 0 and switch_on(2) > 0:
        total += unsafe: read(data(place))
    return find_twice("fixed") + total
