const NOTE: str = "tea"

static_assert(true, NOTE)
