const NOTE: str = "tea\
