import mtc_only.lib.bindings as c

foreign function close(consuming kettle: int) -> void = c.kettle_close
