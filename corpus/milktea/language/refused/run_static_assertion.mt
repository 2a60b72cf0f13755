static_assert(size_of(int) == 3, "int has three bytes")

function main() -> int:
    return 0
