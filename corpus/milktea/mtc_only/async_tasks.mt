struct Job:
    task: Task[int]
    priority: int

struct Kettle:
    water: int

extending Kettle:
    async function level() -> int:
        return this.water

    async editable function fill(amount: int) -> void:
        this.water += await this.level() + amount

async function echo[T](value: T) -> T:
    return value

async function queue(kettle: Kettle) -> int:
    var own_kettle = kettle
    await own_kettle.fill(1)
    let job = Job(task = echo(2), priority = 1)
    let tasks = array[Task[int], 2](echo(3), echo(4))
    let maybe = Option[Task[int]].some(value = echo(5))
    let first = await job.task
    match maybe:
        Option.some as found:
            return await found.value
        Option.none:
            return first + await tasks[0]
