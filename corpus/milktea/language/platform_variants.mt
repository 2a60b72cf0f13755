import core.lib.print
import language.lib.platform

function main() -> int:
    print.line(platform.name())
    return 0
