enum Size: int
    small = 0
    large = 1

function main() -> int:
    return int<-Size.huge
