function main() -> int:
    let text = f"total #{1 + 2"
    return 0
