# Bug: `const function` in an external file
# Why: An ill-formed program should get a diagnostic.
# Expected: a diagnostic.
# Actual, from `emit-c`: it says `undefined method 'visibility'`.
# Fails on: 0.3.27, 0.4.23
external
const function
