import mtc_only.lib.bindings as c

foreign function open(name: cstr) -> int = c.kettle_open
