external

include "kettle.h"

@[packed]
struct Reading:
    level: int
    heat: float
