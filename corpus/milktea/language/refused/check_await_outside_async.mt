async function steep() -> int:
    return 1

function main() -> int:
    return await steep()
