external function brew(size: int = 1) -> void
