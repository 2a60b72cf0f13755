attribute[struct] unit(symbol: str)
attribute[struct] unit(symbol: str)
