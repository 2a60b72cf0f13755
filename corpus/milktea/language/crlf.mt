# Every line ends in CR LF.
import core.lib.print

function main() -> int:
    print.value(
        "lines",
        9
    )
    return 0
