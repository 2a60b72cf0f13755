import std.fmt
import std.string

struct Price:
    cents: int

extending Price:
    function format_len() -> ptr_uint:
        return 1

    function append_format(output: ref[string.String]) -> void:
        output.append("$")

function receipt(price: Price, count: uint) -> string.String:
    var text = fmt.format(f"#{price} for #{count}")
    fmt.append_format(text, f" #{count:x} #{price} #{1.5:.1}")
    text.assign_format(f"#{text.as_str()} #{true}")
    var fixed: str_buffer[8]
    fixed.append_format(f"#{price}")
    text.append(f"#{price}!")
    return text
