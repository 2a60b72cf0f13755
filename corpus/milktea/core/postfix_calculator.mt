import core.lib.print
import core.lib.stack

function apply(operator: ubyte, left: int, right: int) -> int:
    if operator == '+':
        return left + right
    if operator == '-':
        return left - right
    return left * right

function evaluate(source: str) -> int:
    var operands = stack.create()
    for index in 0..source.len:
        var symbol: ubyte
        unsafe:
            symbol = ubyte<-read(source.data + index)
        if symbol >= '0' and symbol <= '9':
            stack.push(operands, int<-symbol - int<-'0')
        else if symbol != ' ':
            let right = stack.pop(operands)
            let left = stack.pop(operands)
            stack.push(operands, apply(symbol, left, right))
    return stack.pop(operands)

function main() -> int:
    print.value("first", evaluate("3 4 + 5 *"))
    print.value("second", evaluate("1 9 8 * -"))
    return 0
