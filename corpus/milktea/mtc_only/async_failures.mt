async function fetch(key: int) -> Result[int, str]:
    if key < 0:
        return Result[int, str].failure(error = "negative")
    return Result[int, str].success(value = key)

async function find(key: int) -> Option[int]:
    return Option[int].some(value = key)

async function rest() -> void:
    return

function validate(key: int) -> Result[void, str]:
    return Result[void, str].success()

async function total(key: int) -> Result[int, str]:
    defer:
        await rest()
    validate(key)?
    let first = (await fetch(key))?
    let second = await fetch(first) else as error:
        return Result[int, str].failure(error = error)
    let third = await find(second) else:
        await rest()
        return Result[int, str].success(value = 0)
    let _ = validate(third) else:
        return Result[int, str].success(value = 1)
    return Result[int, str].success(value = third)
