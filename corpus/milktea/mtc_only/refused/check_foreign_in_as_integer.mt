import mtc_only.lib.bindings as c

foreign function show(in reading: c.Reading as int) -> void = c.kettle_show
