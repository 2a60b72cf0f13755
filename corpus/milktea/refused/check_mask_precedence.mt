function main() -> int:
    let bits = 5
    return if bits & 3 == 1: 0 else: 1
