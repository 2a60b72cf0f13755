attribute[field] unit(symbol: str, symbol: str)
