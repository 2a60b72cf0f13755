const SHARE: int = 1 / 0

function main() -> int:
    return SHARE
