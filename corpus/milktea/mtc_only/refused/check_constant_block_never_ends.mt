const SIZE -> int:
    while true:
        pass
    return 1
