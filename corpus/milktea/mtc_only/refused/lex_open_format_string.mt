const TEXT: str = f"tea
