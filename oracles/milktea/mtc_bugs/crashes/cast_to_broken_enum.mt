# Bug: A cast to an enum that has a member twice
# Why: An ill-formed program should get a diagnostic.
# Expected: a diagnostic.
# Actual, from `emit-c`: it says `undefined method 'numeric?'`.
# Fails on: 0.4.23
enum E1:
    e1
    e1
var g1: int = E1<-0
function main() -> int:
    return 0
