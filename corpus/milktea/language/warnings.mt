import core.lib.geometry

function ignore(amount: int) -> int:
    let unused = 3
    return 0

function main() -> int:
    var status = ignore(1)
    status = status
    return status
