import core.lib.print

enum Operation: int
    push = 0
    add = 1
    multiply = 2
    show = 3

struct Instruction:
    operation: Operation
    operand: int

var slots: array[int, 8]
var depth: int = 0

function execute(instruction: Instruction) -> void:
    match instruction.operation:
        Operation.push:
            slots[depth] = instruction.operand
            depth += 1
        Operation.add:
            depth -= 1
            slots[depth - 1] += slots[depth]
        Operation.multiply:
            depth -= 1
            slots[depth - 1] *= slots[depth]
        Operation.show:
            print.value("top", slots[depth - 1])

function main() -> int:
    let program = array[Instruction, 6](
        Instruction(operation = Operation.push, operand = 6),
        Instruction(operation = Operation.push, operand = 4),
        Instruction(operation = Operation.push, operand = 3),
        Instruction(operation = Operation.add),
        Instruction(operation = Operation.multiply),
        Instruction(operation = Operation.show)
    )
    for index in 0..6:
        execute(program[index])
    return 0
