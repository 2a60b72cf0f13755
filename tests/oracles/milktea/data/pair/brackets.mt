# Brackets that mtc reads as a list of types in one place and as an index in another.
import tables

function main():
    let first = cells[tables.SIZE] + outer.inner.cells[tables.SIZE] + cells[tables.SIZE + 1]
    let second = tables.squares[index] + tables.squares[order[index]] + tables.grid.rows[index]
    let third = zero[Unknown] + zero[cells[1]] + zero[array[int, 2]] + make()[int] + cells[type]
