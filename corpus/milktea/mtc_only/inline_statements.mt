enum Mode:
    slow
    fast

struct Cup:
    size: int
    weight: float
    is_hot: bool

const MODE: Mode = Mode.fast

function count[T]() -> int:
    var total = 0
    inline for field in fields_of(T):
        inline if field.type == int:
            total += int<-offset_of(T, field)
        else if field.type != bool:
            total += int<-size_of(field.type)
        else:
            total += int<-field.name.len + int<-align_of(field.type)
    return total

function unroll() -> int:
    var total = count[Cup]()
    inline for member in members_of(Mode):
        total += int<-member.value + int<-member.name.len
    inline while MODE == Mode.slow:
        total += 1
    inline match MODE:
        Mode.slow:
            total = 0
        _:
            total *= 2
    when MODE:
        Mode.slow:
            return 0
        Mode.fast:
            return total
