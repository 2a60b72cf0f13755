function first() -> Option[int]:
    return Option[int].none

function main() -> int:
    return first()?
