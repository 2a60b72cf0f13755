import core.lib.geometry as plane
import core.lib.print as say

function magnitude(point: plane.Point) -> int:
    return plane.distance(point) * 10

function main() -> int:
    say.value("magnitude", magnitude(plane.Point(x = -3, y = 4)))
    return 0
