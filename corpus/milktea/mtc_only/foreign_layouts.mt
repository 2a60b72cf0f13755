import mtc_only.lib.bindings as c
import mtc_only.lib.mirror

foreign function sample(reading: ptr[mirror.Reading] as ptr[c.Reading]) -> bool = c.kettle_read

function level() -> int:
    var reading = mirror.Reading(level = 1, heat = 2.0)
    return if sample(ptr_of(reading)): reading.level else: 0
