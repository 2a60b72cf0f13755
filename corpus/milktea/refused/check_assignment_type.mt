function main() -> int:
    var count = 1
    count = true
    return count
