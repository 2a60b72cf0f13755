import mtc_only.lib.bindings as c

foreign function set_mode(mode: int, lamps: uint) -> int = c.kettle_set
foreign function twice(mode: int) -> int = c.kettle_set(mode + mode, 0)
foreign function shifted(mode: int) -> int = c.kettle_set(-mode, uint<-(if true: 1 else: 2))
foreign function fill(levels: span[int]) -> int = c.kettle_fill(levels.data, levels.len)
foreign function find(name: str as cstr, other: str as cstr) -> int = c.kettle_find

struct Dial:
    mode: int

function operate(dial: Dial, levels: span[int], name: str) -> int:
    var total = 0
    while twice(total) < shifted(dial.mode) and set_mode(1, 2) != 0:
        total += twice(dial.mode) * fill(levels)
    if total > 9:
        return 0
    else if find("kettle", "pot") > twice(3):
        return if total > 2: shifted(total) else: -twice(total)
    for step in 0..twice(2):
        defer: set_mode(step, 0)
        total += levels[shifted(step)]
    let fixed = "fixed"
    find(fixed, if total > 0: "on" else: "off")
    match find(name, fixed):
        0:
            return Dial(mode = twice(total)).mode
        _:
            return find(name, f"#{total}")
