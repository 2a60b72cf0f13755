import mtc_only.lib.bindings as c

foreign function sample(out reading: c.Reading) -> bool = c.kettle_read

function brew(reading: c.Reading) -> void:
    sample(reading)
