import core.lib.print

struct Cursor[@owner]:
    position: ref[@owner, int]

struct Keywords:
    return: int
    if: bool

function main() -> int:
    var position = 4
    let cursor = Cursor(position = ref_of(position))
    print.value("position", read(cursor.position))
    let keywords = Keywords(return = 2, if = true)
    print.value("keyword", keywords.return)
    return 0
