struct Cup:
    size: int

function brew() -> bool:
    return has_attribute(of = Cup, name = packed)
