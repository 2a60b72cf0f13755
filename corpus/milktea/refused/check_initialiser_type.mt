function main() -> int:
    let count: int = "three"
    return count
