import core.lib.libc
import core.lib.print

function main() -> int:
    print.line("")
    print.line("escapes: \n \r \t \" \' \\ and the unknown \q")
    print.line("a backslash, then n: \\n")
    print.line("C:\\tea\\")
    print.line("thé, 奶茶, 🧋")
    print.line("(token :type nil) ; [t] </script> ]]>")
    libc.puts(c"a C string\twith a tab")
    let joined = "one, "
        "two, "
        "three"
    print.line(joined)
    let letters = array[ubyte, 9]('a', ' ', '"', '\"', '\'', '\r', '\t', '\x41', '#')
    for letter in letters:
        print.value("letter", letter)
    return 0
