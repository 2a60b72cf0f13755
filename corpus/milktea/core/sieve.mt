import core.lib.print

const LIMIT: int = 200

var composite: array[bool, LIMIT]

function main() -> int:
    var primes = 0
    var largest = 0
    for candidate in 2..LIMIT:
        if not composite[candidate]:
            primes += 1
            largest = candidate
            var multiple = candidate * candidate
            while multiple < LIMIT:
                composite[multiple] = true
                multiple += candidate
    print.value("primes", primes)
    print.value("largest", largest)
    return 0
