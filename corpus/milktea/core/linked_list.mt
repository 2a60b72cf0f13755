import core.lib.memory
import core.lib.print

struct Link:
    item: int
    next: ptr[Link]?

function prepend(item: int, rest: ptr[Link]?) -> ptr[Link]:
    unsafe:
        let added = ptr[Link]<-memory.zeroed(1, size_of(Link))
        added.item = item
        added.next = rest
        return added

function main() -> int:
    var head: ptr[Link]? = null
    for item in 1..6:
        head = prepend(item * 11, head)
    while true:
        let current = head else:
            break
        unsafe:
            print.value("item", current.item)
            head = current.next
    return 0
