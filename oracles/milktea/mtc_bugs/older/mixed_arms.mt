# Bug: A `match` cannot have both blocks and expressions as arms
# Expected: it prints `1\n`.
# Actual, from `build`: it says `undefined method 'value'`.
# Fails on: 0.3.27
# Witness of: mixed-arms
external function printf(format: cstr, ...) -> int
function main() -> int:
    let v1 = 0
    match v1:
        0: printf(c"%d\n", 1)
        _:
            pass
    return 0
