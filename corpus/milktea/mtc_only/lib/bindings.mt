external

import language.lib.raw

include "kettle.h"

const KETTLE_MAX: int = 9
type Celsius = float
opaque Kettle = c"kettle_t"

enum Mode: int
    MODE_OFF = 0
    MODE_ON = 1

flags Lamp: uint
    LAMP_RED = 1

@[packed]
struct Reading:
    level: int
    heat: float

union Signal:
    code: int
    level: float

external function kettle_open(name: cstr) -> Kettle?
external function kettle_close(kettle: Kettle) -> void
external function kettle_set(mode: int, lamps: uint) -> int
external function kettle_mode(mode: Mode) -> Mode
external function kettle_fill(levels: ptr[int], count: ptr_uint) -> int
external function kettle_name(text: ptr[char], count: ptr_uint) -> int
external function kettle_tags(tags: ptr[cstr], count: ptr_uint) -> int
external function kettle_labels(labels: ptr[ptr[char]], count: ptr_uint) -> int
external function kettle_log(format: cstr, ...) -> int
external function kettle_find(name: cstr, other: cstr) -> int
external function kettle_read(reading: ptr[Reading]) -> bool
external function kettle_show(reading: const_ptr[Reading]) -> void
external function kettle_copy(reading: Reading) -> Reading
external function kettle_data(data: ptr[void]?) -> ptr[void]
external function kettle_watch(listener: fn(level: int) -> void) -> void
external function kettle_split(parts: raw.Quotient) -> int
