import core.lib.print

function probe(name: str, answer: bool) -> bool:
    print.line(name)
    return answer

function main() -> int:
    let both = probe("a", false) and probe("skipped", true)
    let either = probe("b", true) or probe("skipped", false)
    let mixed = probe("c", true) and probe("d", false) or probe("e", true)
    print.truth("both", both)
    print.truth("either", either)
    print.truth("mixed", mixed)
    return 0
