attribute[struct] unit(symbol: str)

struct Cup:
    size: int

const UNIT: str = attribute_arg[str](attribute_of(Cup, unit), symbol)
