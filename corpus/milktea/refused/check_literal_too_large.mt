function main() -> int:
    let small: ubyte = 256
    return int<-small
