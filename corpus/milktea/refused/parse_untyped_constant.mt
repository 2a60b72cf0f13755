const LIMIT = 3

function main() -> int:
    return LIMIT
