struct Cup = c"cup_t":
    size: int
