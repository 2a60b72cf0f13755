import core.lib.print

function main() -> int:
    print.line("quote \" apostrophe \' tab \t backslash \\ percent %d")
    print.line("two\nlines")
    print.line("not a comment: # /* */ // ; ( ] }")
    print.line("ends in a backslash \\")
    print.value("letter", 'A')
    print.value("newline", '\n')
    print.value("apostrophe", '\'')
    print.value("backslash", '\\')
    print.value("nul", '\0')
    print.value("hexadecimal", '\x7f')
    return 0
