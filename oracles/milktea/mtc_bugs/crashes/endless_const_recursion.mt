# Bug: A `const function` that loops over its own result
# Why: An ill-formed program should get a diagnostic.
# Expected: a diagnostic.
# Actual, from `emit-c`: it says `stack level too deep`.
# Fails on: 0.3.27, 0.4.23
const function f1():
    inline for v1 in f1():
        pass
function main() -> int:
    return 0
