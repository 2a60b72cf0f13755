# A comment before the imports.
import core.lib.print

## A documentation comment.
## It has "quotes", a colon: and an (open bracket.
function twice(amount: int) -> int:  # after a header
    # before the first statement

# at the margin, inside a body
    return amount * 2  # after a statement


function main() -> int:
    if twice(2) == 4:
        print.value("twice", twice(21))
            # deeper than the code
    return 0
# at the end of the file
