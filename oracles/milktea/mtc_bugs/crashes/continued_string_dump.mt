# Bug: Dumping a continued string with non-ASCII text
# Why: The program builds; only the dump fails.
# Expected: a list of tokens.
# Actual, from `lex --sexpr`: it says `Encoding::CompatibilityError`.
# Fails on: 0.3.27, 0.4.23
const C1: str = "é"
    ""
function main() -> int:
    let v1 = "" == C1
    return 0
