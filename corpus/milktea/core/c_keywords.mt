# These names are free in Milk Tea and reserved in C.
import core.lib.print

struct Cpu:
    register: int
    volatile: bool

function switch(auto: int, signed: int) -> int:
    let typedef = auto * 2
    var goto = typedef + signed
    goto += 1
    return goto

function main() -> int:
    let cpu = Cpu(register = 5, volatile = true)
    let extern = switch(cpu.register, 3)
    print.value("extern", extern)
    print.truth("volatile", cpu.volatile)
    return 0
