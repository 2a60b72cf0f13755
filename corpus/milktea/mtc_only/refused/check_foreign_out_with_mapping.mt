import mtc_only.lib.bindings as c

foreign function sample(out reading: c.Reading as ptr[void]) -> bool = c.kettle_read
