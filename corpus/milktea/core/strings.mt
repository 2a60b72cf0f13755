import core.lib.print

function slice(text: str, start: ptr_uint, length: ptr_uint) -> str:
    unsafe:
        return str(data = text.data + start, len = length)

function main() -> int:
    let order = "oolong with pearls"
    print.natural("length", ulong<-order.len)
    print.line(slice(order, 12, 6))
    print.truth("same text", slice(order, 0, 6) == "oolong")
    print.truth("prefix only", slice(order, 0, 5) == "oolong")
    print.truth("same length", slice(order, 12, 6) == "oolong")
    print.truth("empty", slice(order, 3, 0) == "")
    print.truth("differs", order != "oolong")
    return 0
