# geometry is imported twice, once through route, and both define distance.
import core.lib.geometry
import core.lib.print
import core.lib.route

function main() -> int:
    var point = route.detour(3)
    geometry.step(point, geometry.Heading.south, geometry.SIDES)
    print.value("geometry", geometry.distance(point))
    print.value("route", route.distance(3))
    print.value("steps", geometry.steps_taken)
    return 0
