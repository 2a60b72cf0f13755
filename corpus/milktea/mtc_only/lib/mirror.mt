external

include "kettle.h"

struct Reading:
    level: int
    heat: float
