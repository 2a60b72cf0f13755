import core.lib.print

variant Shape:
    square(side: int)
    oblong(width: int, height: int)
    dot

function area(shape: Shape) -> int:
    match shape:
        Shape.square as square:
            return square.side * square.side
        Shape.oblong(width > 100, _):
            return -1
        Shape.oblong(width, height):
            return width * height
        Shape.dot:
            return 0

function main() -> int:
    let shape = Shape.oblong(width = 3, height = 5)
    print.value("oblong", area(shape))
    print.value("too wide", area(Shape.oblong(width = 300, height = 5)))
    print.value("square", area(Shape.square(side = 4)))
    print.truth("dot", shape is Shape.dot)
    return 0
