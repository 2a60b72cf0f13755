# No main: running a task needs libuv.
async function steep(minutes: int) -> int:
    return minutes * 60

public async function brew() -> int:
    let seconds = await steep(3)
    return seconds + await steep(1)
