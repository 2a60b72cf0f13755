function main() -> int:
    var cup: Mug
    return 0
