function brew(steps: array[fn(size: int) -> int, 1]):
    steps[0]()
