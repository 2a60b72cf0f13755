attribute[struct, field] unit(symbol: str, scale: int)

@[unit("ml", 1)]
struct Cup:
    size: int

function brew() -> int:
    return attribute_arg[int](attribute_of(Cup, unit), symbol)
