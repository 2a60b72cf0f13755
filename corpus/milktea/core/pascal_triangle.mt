import core.lib.print

var rows: array[array[int, 8], 8]

function main() -> int:
    for row in 0..8:
        rows[row][0] = 1
        for column in 1..row + 1:
            rows[row][column] = rows[row - 1][column - 1] + rows[row - 1][column]
        for column in 0..row + 1:
            print.number(rows[row][column])
            print.text(if column == row: "\n" else: " ")
    return 0
