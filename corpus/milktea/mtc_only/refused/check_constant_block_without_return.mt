const SIZE -> int:
    let size = 1
