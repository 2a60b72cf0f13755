module tea.shop

function main() -> int:
    return 0
