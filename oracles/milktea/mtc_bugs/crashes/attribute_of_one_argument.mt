# Bug: `attribute_of` with one argument
# Why: An ill-formed program should get a diagnostic.
# Expected: a diagnostic.
# Actual, from `emit-c`: it says `undefined method 'value'`.
# Fails on: 0.3.27, 0.4.23
function main() -> int:
    return attribute_arg[int](attribute_of(0), n)
