# Bug: `when` does not take its `else` branch
# Why: `else` is required for an integer (§4.7).
# Expected: it is accepted.
# Actual, from `check`: it says `no else is provided`.
# Fails on: 0.3.27, 0.4.23
# Witness of: when-else
function main() -> int:
    when 0:
        else:
            pass
    return 0
