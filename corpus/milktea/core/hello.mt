import core.lib.libc

function main() -> int:
    libc.puts(c"hello, milk tea")
    return 0
