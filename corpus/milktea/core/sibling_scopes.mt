import core.lib.print

function main() -> int:
    for round in 0..2:
        if round == 0:
            let result = 5
            print.value("number", result)
        else:
            let result = "five"
            print.line(result)
    for round in 7..8:
        let result = round > 0
        print.truth("truth", result)
    return 0
