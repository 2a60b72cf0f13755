import mtc_only.lib.bindings as c

function brew() -> void:
    c.kettle_log()
