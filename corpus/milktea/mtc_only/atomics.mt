var served: atomic[int]

function serve(flag: ref[atomic[bool]]) -> int:
    var local: atomic[ulong]
    local.store(4)
    served.store(1)
    let before = served.add(2) + served.sub(1) + served.exchange(9)
    if flag.load():
        return before
    return served.load() + int<-local.load()
