import core.lib.print

enum Light: int
    red = 0
    green = 1
    amber = 5

function following(light: Light) -> Light:
    match light:
        Light.red:
            return Light.green
        Light.green:
            return Light.amber
        Light.amber:
            return Light.red

function advice(light: Light) -> str:
    match light:
        Light.green:
            return "go"
        _:
            return "stop"

function main() -> int:
    var light = Light.red
    for _turn in 0..4:
        print.value(advice(light), int<-light)
        light = following(light)
    print.truth("green", light == Light.green)
    return 0
