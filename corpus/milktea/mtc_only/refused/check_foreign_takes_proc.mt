import mtc_only.lib.bindings as c

foreign function watch(listener: proc() -> void) -> void = c.kettle_watch
