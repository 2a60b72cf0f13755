import core.lib.print

const WIDTH: int = 12
const HEIGHT: int = WIDTH / 2 + 1
const AREA: int = WIDTH * HEIGHT
const MASK: uint = 0xff
const WIDE: bool = WIDTH > HEIGHT
const TITLE: str = "constants"

function main() -> int:
    print.line(TITLE)
    print.value("area", AREA)
    print.natural("mask", MASK)
    print.truth("wide", WIDE)
    return 0
