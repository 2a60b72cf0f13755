import core.lib.libc
import core.lib.print

function first_byte(path: cstr) -> int:
    let stream = libc.fopen(path, c"rb") else:
        return -2
    defer: libc.fclose(stream)
    return libc.fgetc(stream)

function main() -> int:
    print.value("empty", first_byte(c"/dev/null"))
    print.value("zeros", first_byte(c"/dev/zero"))
    print.value("missing", first_byte(c"/dev/null/missing"))
    return 0
