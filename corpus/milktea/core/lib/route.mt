import core.lib.geometry

public function detour(length: int) -> geometry.Point:
    var point = geometry.Point(x = 0, y = 0)
    geometry.step(point, geometry.Heading.west, length)
    geometry.step(point, geometry.Heading.north, length * 2)
    return point

public function distance(length: int) -> int:
    return length * 3
