import core.lib.absent

function main() -> int:
    return absent.answer()
