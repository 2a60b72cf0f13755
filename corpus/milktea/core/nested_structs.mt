# Frame comes first, so the C must reorder the two definitions.
import core.lib.print

struct Frame:
    low: Corner
    high: Corner

struct Corner:
    x: int
    y: int

function area(frame: Frame) -> int:
    return (frame.high.x - frame.low.x) * (frame.high.y - frame.low.y)

function main() -> int:
    var frame = Frame(low = Corner(x = 1, y = 2), high = Corner(x = 5, y = 5))
    print.value("area", area(frame))
    frame.high.x += 6
    frame.low = Corner(x = 0, y = 0)
    print.value("grown", area(frame))
    return 0
