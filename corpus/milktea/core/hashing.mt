import core.lib.print

function checksum(text: str) -> uint:
    var state: uint = 2166136261
    for index in 0..text.len:
        unsafe:
            state ^= uint<-(ubyte<-read(text.data + index))
        state *= 16777619
    return state

function scramble(seed: ulong) -> ulong:
    var state = seed
    state ^= state << 13
    state ^= state >> 7
    state ^= state << 17
    return state

function main() -> int:
    print.natural("checksum", checksum("milk tea"))
    print.natural("scrambled", scramble(scramble(scramble(1))))
    return 0
