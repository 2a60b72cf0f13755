import std.deque as deque
import std.map as map
import std.vec as vec

struct Key:
    number: int

extending Key:
    static function hash(value: const_ptr[Key]) -> uint:
        return unsafe: uint<-value.number

    static function equal(left: const_ptr[Key], right: const_ptr[Key]) -> bool:
        return unsafe: left.number == right.number

function tally() -> int:
    var sizes = vec.Vec[int].create()
    defer: sizes.release()
    sizes.push(3)
    sizes.insert(0, 4)
    var waiting = deque.Deque[Key].create()
    defer: waiting.release()
    var names = map.Map[Key, str].create()
    defer: names.release()
    for size in sizes:
        waiting.push_front(Key(number = unsafe: read(size)))
    let key = waiting.pop_back() else:
        return 0
    names.set(key, "first")
    var total = 0
    for entry in names:
        total += unsafe: entry.key.number
    return total
