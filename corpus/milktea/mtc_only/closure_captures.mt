struct Hooks:
    before: proc() -> int
    after: proc() -> int
    count: int

variant Step:
    run(action: proc() -> int)
    stop

function one() -> int:
    return 1

function capture(limit: int, cups: span[int], word: str, spare: int?) -> proc() -> int:
    let sizes = array[int, 2](1, 2)
    let inner = proc() -> int: limit
    return proc() -> int:
        var total = 0
        defer: total = limit
        while total < limit:
            total += inner()
        for cup in cups:
            if cup > limit:
                total -= sizes[1]
            else:
                total = -cup
        match word:
            "none":
                return 0
            _:
                pass
        let extra = spare else:
            return if f"#{limit}".len > 1: 1 else: 0
        unsafe:
            total += (proc() -> int: extra + limit)()
        return if total > 0: total else: limit

function store(action: proc() -> int) -> int:
    var hooks = Hooks(before = action, after = proc() -> int: 2, count = 0)
    let copy = hooks
    hooks.after = action
    hooks = Hooks(before = copy.after, after = proc() -> int: 3, count = 1)
    var actions = array[proc() -> int, 2](action, copy.before)
    actions[0] = hooks.before
    let step = Step.run(action = action)
    let plain = proc() -> int: one()
    match step:
        Step.run as chosen:
            let last = actions[1]
            return chosen.action() + plain() + last()
        Step.stop:
            return 0
