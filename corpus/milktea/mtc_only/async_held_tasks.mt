struct Pending:
    task: Task[int]
    count: int

async function pour() -> int:
    return 1

async function hold() -> int:
    let pending = Pending(task = pour(), count = 1)
    var spare = Option[Task[int]].some(value = pour())
    var tasks = array[Task[int], 2](pour(), pour())
    let first = await pending.task
    spare = Option[Task[int]].none
    return first + await tasks[0]

async function pass_on(task: Task[int], later: Option[Task[int]]) -> int:
    match later:
        Option.some as held:
            return await held.value
        Option.none:
            return await task
