import mtc_only.lib.bindings as c

foreign function close(consuming kettle: c.Kettle) -> int = c.kettle_close
