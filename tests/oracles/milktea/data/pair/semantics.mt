# Each line ends with what it prints. Many are cases that mtc leaves to C, or gets wrong.
external function printf(format: cstr, ...) -> int

type Row = array[int, 2]

struct Box:
    items: Row
    register: long
    name: str

enum Step: byte
    back = -1
    stay
    forward

const QUOTIENT: int = -7 / 2
const REMAINDER: int = -7 % 2
const HALVED: long = -9223372036854775808 >> 1
const ALL_BITS: ulong = ~0
const BOX: Box = Box(items = array[int, 2](4), name = "four")
const FOLDED: int = BOX.items[0] + BOX.items[1] + int<-BOX.name.len
const DIFFERENT: bool = "a" != "b"
var sized: array[short, FOLDED]

function show(value: long):
    printf(c"%ld\n", value)

function total(values: span[int]) -> int:
    var sum = 0
    for index in 0..values.len:
        sum += values[index]
    return sum

function shadowed(count: int) -> int:
    let EOF = count
    if true:
        let count = count + 1
        return count * EOF
    return 0

function deferred() -> int:
    var value = 1
    defer: value = 2
    for index in 0..3:
        let value = 10 + index
        defer: show(value)
        match index:
            0:
                continue
            _:
                break
    return value

function main():
    let small: ubyte = 200
    let least: int = -2147483648
    var row = array[int, 2](1, 2)
    let box = Box(items = row, register = 1l << 40)
    row[0] = 9
    show(ubyte<-(small + small))  # 144
    show(~small)  # 55
    show(least - 1)  # 2147483647
    show(0u - 1u)  # 4294967295
    show(3000000000)  # 3000000000
    show(box.register)  # 1099511627776
    show(box.items[0])  # 1
    show(total(row))  # 11
    show(QUOTIENT * 10 + REMAINDER)  # -31
    show(HALVED)  # -4611686018427387904
    show(long<-(ALL_BITS >> 60))  # 15
    show(long<-size_of(array[short, FOLDED]))  # 16
    show(int<-DIFFERENT + sized[7])  # 1
    show(int<-Step.back + int<-Step.forward * 10)  # 9
    show(shadowed(3))  # 12
    show(long<-"a\0??!é1".len)  # 8
    show(deferred())  # 10 11 1
