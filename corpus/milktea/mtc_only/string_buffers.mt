function label(count: int, price: double) -> ptr_uint:
    var text: str_buffer[64]
    text.assign("tea")
    text.append(" for ")
    text.append_format(f"#{count:x} #{count:O} #{count:b} at #{price:.2} #{text.as_str()}")
    text.assign_format(f"#{count > 1} #{c"raw"} #{ulong<-count:X} #{long<-count:o} #{uint<-count:B}")
    text.assign_format("plain")
    let _terminated = text.as_cstr()
    let used = text.len() + text.as_str().len
    text.clear()
    return text.capacity() - used
