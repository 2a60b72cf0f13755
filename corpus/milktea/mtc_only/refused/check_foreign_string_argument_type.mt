import mtc_only.lib.bindings as c

foreign function open(name: str as cstr) -> c.Kettle? = c.kettle_open

function brew() -> void:
    open(1)
