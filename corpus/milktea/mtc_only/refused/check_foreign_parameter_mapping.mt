import mtc_only.lib.bindings as c

foreign function open(name: int as cstr) -> c.Kettle? = c.kettle_open
