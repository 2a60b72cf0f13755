import mtc_only.lib.bindings as c

foreign function close(consuming kettle: c.Kettle) -> void = c.kettle_close

function brew() -> void:
    close(c.kettle_open(c"hall"))
