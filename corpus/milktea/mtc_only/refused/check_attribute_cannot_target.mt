attribute[field] unit

struct Cup:
    size: int

function brew() -> bool:
    return has_attribute(Cup, unit)
