# Bug: A nullable that only `size_of` names lacks its C type
# Why: Perhaps the same cause as invalid_c/vector_in_variant.
# Expected: it builds and exits with 0.
# Actual, from `build`: the C compiler says `undeclared`.
# Fails on: 0.3.27, 0.4.23
# Witness of: undeclared-c-type
function main() -> int:
    let v1 = size_of(int?) >= align_of(int?)
    return 0
