import core.lib.print

function main() -> int:
    let count = 255
    let ratio: double = 0.125
    let name = "taro"
    print.line(f"plain")
    print.line(f"#{name}: #{count} #{count > 3}")
    print.line(f"#{count:x} #{count:X} #{count:o} #{count:b} #{ratio:.2}")
    var buffer: str_buffer[32]
    buffer.assign("order ")
    buffer.append_format(f"#{count + 1}")
    print.line(buffer.as_str())
    return 0
