external

const SIZE: int = 1

include "stdio.h"
