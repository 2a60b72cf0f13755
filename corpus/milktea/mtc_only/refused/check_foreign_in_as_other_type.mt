import mtc_only.lib.bindings as c

foreign function show(in level: str as const_ptr[c.Reading]) -> void = c.kettle_show
