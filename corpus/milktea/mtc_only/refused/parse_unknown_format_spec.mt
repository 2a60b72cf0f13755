const TEXT: str = f"#{1:q}"
