import std.fmt as fmt
import std.hash as hashing
import std.string as string

struct Spot:
    x: int
    y: float

struct Cup:
    spot: Spot
    is_hot: bool
    size: ubyte

function describe(count: int, ratio: double) -> ptr_uint:
    var text = fmt.format(f"#{count:X} of #{ratio:.3}")
    defer: text.release()
    fmt.append_format(ref_of(text), f", #{count:o} #{count > 0}")
    text.append_format(f" #{text.len()}")
    text.assign_format(f"#{text.as_str()}!")
    fmt.assign_format(text, f"#{c"raw"} #{ulong<-count:b}")
    var cup = Cup(is_hot = true)
    fmt.format_value[Cup](ref_of(text), const_ptr_of(cup))
    var buffer: str_buffer[32]
    buffer.assign_format(f"#{count:B} #{float<-ratio}")
    buffer.append_format(f"#{buffer.as_str()}#{long<-count:x}")
    var other = string.String.create()
    defer: other.release()
    other.append(buffer.as_str())
    return text.len() + other.len()

struct Id:
    low: int
    high: uint

function is_same(left: Id, right: Id) -> bool:
    return hashing.equal_struct[Id](const_ptr_of(left), const_ptr_of(right))
