import core.lib.libc

function send(descriptor: int, message: str) -> int:
    return int<-libc.write(descriptor, message.data, message.len)

function main() -> int:
    let first = send(1, "to standard output\n")
    let second = send(2, "to standard error\n")
    return first - second
