# Bug: A pattern of more than 32 bits is cut short if the subject is a literal
# Why: The same cause as wrong_results/literal_suffix.
# Expected: it prints `2\n`.
# Actual, from `build`: it prints `1\n`.
# Fails on: 0.3.27, 0.4.23
# Witness of: wide-pattern
external function printf(format: cstr, ...) -> int
function main() -> int:
    match 0l:
        4294967296:
            printf(c"%d\n", 1)
        _:
            printf(c"%d\n", 2)
    return 0
