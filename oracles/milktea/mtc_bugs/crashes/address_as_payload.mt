# Bug: An address as a variant's payload
# Why: `const_ptr_of` is an ordinary expression (§7).
# Expected: C.
# Actual, from `emit-c`: it says `undefined method 'module_name'`.
# Fails on: 0.3.27, 0.4.23
# Witness of: address-in-variant
variant V1:
    c1(x1: const_ptr[int])
function main() -> int:
    var v1 = 0
    let v2 = V1.c1(x1 = const_ptr_of(v1))
    return 0
