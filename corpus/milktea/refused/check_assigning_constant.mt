const LIMIT: int = 3

function main() -> int:
    LIMIT = 4
    return LIMIT
