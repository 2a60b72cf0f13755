external

const SIZE: int = 1

import core.lib.libc
