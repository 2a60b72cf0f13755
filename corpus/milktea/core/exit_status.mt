external function puts(text: cstr) -> int

function main() -> int:
    puts(c"leaving with 6 * 7")
    return 6 * 7
