struct Button:
    press: proc() -> int
    width: int

struct Panel:
    left: Button
    right: Button
    spare: array[proc() -> int, 2]

variant Action:
    run(step: proc() -> int)
    rest

function constant() -> int:
    return 7

function make(amount: int) -> Button:
    return Button(press = proc() -> int: amount, width = 2)

function arrange(amount: int, given: proc() -> int) -> int:
    let shared = proc() -> int: amount + 1
    var button = Button(press = shared, width = 1)
    let mixed = Panel(
        left = Button(press = proc() -> int: amount, width = 3),
        right = button,
        spare = array[proc() -> int, 2](shared, given),
    )
    var action = Action.run(step = shared)
    let copy = action
    action = Action.rest
    button = make(amount)
    button.press = given
    button = Button(press = proc() -> int: constant(), width = 4)
    var current = shared
    current = if amount > 0: given else: shared
    current = proc() -> int: mixed.left.press() + button.press()
    if copy is Action.rest:
        let spare = mixed.spare[1]
        return spare()
    return current()
