struct Tray:
    cups: array[int, 4]
    label: str
    spare: int?

async function slot() -> int:
    return 1

async function weigh() -> float:
    return 1.5

async function load(tray: ptr[Tray]) -> int:
    var own_tray = Tray(label = "own")
    own_tray.cups[1] += await slot()
    own_tray.spare = await slot()
    own_tray.label = f"#{own_tray.cups[1]} kg"
    var copy = own_tray.cups
    copy = own_tray.cups
    unsafe:
        tray.cups[copy[1]] = 2
    let built = Tray(cups = array[int, 4](1, 2), label = "built")
    return built.cups[0] + int<-(await weigh()) - (-(await slot()))
