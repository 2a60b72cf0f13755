function sign(amount: int) -> int:
    if amount > 0:
        return 1

function main() -> int:
    return sign(1)
