function main() -> int:
    return 0

import core.lib.print
