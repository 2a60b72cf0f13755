import mtc_only.lib.bindings as c


foreign function sample(reading: ptr[mirror.Reading] as ptr[c.Reading]) -> bool = c.kettle_read
