function main() -> int:
    let count = 1
    return if count and true: 1 else: 0
