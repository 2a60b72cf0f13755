const NOTE: str = f"tea\
