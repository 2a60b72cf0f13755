public const SIDES: int = 4

public enum Heading: int
    north = 0
    east = 1
    south = 2
    west = 3

public struct Point:
    x: int
    y: int

public var steps_taken: int = 0

function magnitude(amount: int) -> int:
    return if amount < 0: -amount else: amount

public function distance(point: Point) -> int:
    return magnitude(point.x) + magnitude(point.y)

public function step(point: ref[Point], heading: Heading, length: int) -> void:
    steps_taken += 1
    match heading:
        Heading.north:
            point.y += length
        Heading.east:
            point.x += length
        Heading.south:
            point.y -= length
        Heading.west:
            point.x -= length
