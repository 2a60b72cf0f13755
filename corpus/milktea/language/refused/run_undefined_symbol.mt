# Every phase accepts it until the C is linked.
external function no_library_defines_this() -> int

function main() -> int:
    return no_library_defines_this()
