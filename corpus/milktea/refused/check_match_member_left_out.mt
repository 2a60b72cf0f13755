enum Size: int
    small = 0
    large = 1

function main() -> int:
    let size = Size.small
    match size:
        Size.small:
            return 0
    return 1
