import mtc_only.lib.bindings as c

foreign function open(name: str as cstr) -> c.Kettle? = c.kettle_open
foreign function close(consuming kettle: c.Kettle) -> void = c.kettle_close
foreign function sample(out reading: c.Reading) -> bool = c.kettle_read
foreign function adjust(inout reading: c.Reading) -> bool = c.kettle_read
foreign function show(in reading: c.Reading) -> void = c.kettle_show

function on_level(_level: int) -> void:
    pass

function cycle(place: ptr[int]) -> int:
    var reading: c.Reading
    let kettle = open("kitchen")
    if kettle == null:
        return 1
    if sample(reading) and adjust(reading):
        show(reading)
    show(c.Reading(level = 1, heat = 2))
    close(kettle)
    c.kettle_watch(on_level)
    c.kettle_data(place)
    c.kettle_data(null[ptr[void]])
    c.kettle_log(c"%d", c.kettle_mode(c.Mode.MODE_ON))
    return c.kettle_set(c.Mode.MODE_OFF, c.Lamp.LAMP_RED) + c.Signal(code = 1).code
