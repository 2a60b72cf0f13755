# Bug: An event whose payload is an array of tuples
# Expected: it builds and exits with 0.
# Actual, from `build`: the C compiler says `array type has incomplete element type`.
# Fails on: 0.3.27
# Witness of: array-event
event g1[1](array[(int, int), 1])
function main() -> int:
    g1.emit(array[(int, int), 1]((0, 0)))
    return 0
