async function main() -> str:
    return "tea"
