function main() -> int:
    var ready = 2 > 1
    return if ready == true: 0 else: 1
