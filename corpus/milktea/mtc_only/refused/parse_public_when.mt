public when 1:
    1:
        const SIZE: int = 1
