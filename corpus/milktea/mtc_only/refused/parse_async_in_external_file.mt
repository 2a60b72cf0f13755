external

async function brew() -> void:
    pass
