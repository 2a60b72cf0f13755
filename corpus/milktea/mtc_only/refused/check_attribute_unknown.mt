@[shiny]
struct Cup:
    size: int
