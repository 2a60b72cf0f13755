external

struct Cup:
    @[deprecated("old")]
    size: int
