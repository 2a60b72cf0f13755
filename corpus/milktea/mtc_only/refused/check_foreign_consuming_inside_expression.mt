import mtc_only.lib.bindings as c

foreign function close(consuming kettle: c.Kettle) -> void = c.kettle_close

function brew(kettle: c.Kettle?) -> void:
    if kettle != null:
        return close(kettle)
