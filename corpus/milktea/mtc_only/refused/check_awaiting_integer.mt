async function brew() -> void:
    await 1
