import core.lib.print

function size(cups: int) -> str:
    return match cups:
        0: "none"
        1 | 2: "few"
        3..9: "several"
        _: "many"

function main() -> int:
    print.line(size(2))
    print.line(size(5))
    match size(40):
        "many":
            print.line("a party")
        _:
            pass
    match (1, 'x'):
        (0, _):
            print.line("zero")
        (1, 'x'):
            print.line("one and x")
        _:
            print.line("other")
    return 0
