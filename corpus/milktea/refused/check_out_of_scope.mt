function main() -> int:
    for index in 0..3:
        let last = index
    return last
