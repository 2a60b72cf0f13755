struct Grid:
    cells: array[int, 2]

function pair(first: int) -> array[int, 2]:
    return array[int, 2](first, first + 1)

function passed(cells: array[int, 2]) -> array[int, 2]:
    return if cells[0] > 0: cells else: pair(0)

function split(count: int) -> (int, (bool, str)):
    return (count, (true, "tea"))

function shuffle(grid: ref[Grid], view: span[int]) -> int:
    var cells = pair(1)
    cells = passed(pair(2))
    grid.cells = cells
    cells = zero[array[int, 2]]
    view[0..2] = (cells[0], 5)
    pair(3)
    let (count, rest) = split(1)
    let named = (size = count, name = rest._1)
    var total = named.size
    for cell in pair(4):
        total += cell
    for left, right in cells, view:
        total += left * right
    let other = read(grid).with(cells = array[int, 2](0, 1))
    return total + other.cells[1]
