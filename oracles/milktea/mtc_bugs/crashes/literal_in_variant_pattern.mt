# Bug: A literal in place of a field, in a variant's pattern
# Why: An ill-formed program should get a diagnostic.
# Expected: a diagnostic.
# Actual, from `emit-c`: it says `unknown keyword: :expression`.
# Fails on: 0.3.27, 0.4.23
variant V1:
    c1(x1: long)
function f1(p1: V1):
    match p1:
        V1.c1(0):
            pass
function main() -> int:
    return 0
