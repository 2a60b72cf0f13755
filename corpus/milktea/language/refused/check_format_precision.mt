function main() -> int:
    let count = 3
    return int<-f"#{count:.2}".len
