public external function abs(value: int) -> int
