import core.lib.print

type Celsius = double

function fahrenheit(degrees: Celsius) -> double:
    return degrees * 9.0 / 5.0 + 32.0

function main() -> int:
    print.value("steeping", int<-fahrenheit(85.0))
    let half: float = -0.5
    print.natural("bits", unsafe: reinterpret[uint](half))
    let sum = vec2(x = 1.0, y = 2.0) + vec2(x = 0.5, y = 4.0)
    print.value("vector", int<-sum.with(x = 8.0).x + int<-sum.y)
    return 0
