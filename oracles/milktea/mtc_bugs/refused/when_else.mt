# Bug: `when` does not take its `else` branch
# Why: `else` is required for an integer (§4.7).
# Expected: it is accepted.
# Actual, from `check`: it says `no else is provided`.
function main() -> int:
    when 0:
        else:
            pass
    return 0
