import core.lib.memory
import core.lib.print

function boxed(amount: int) -> ptr[int]?:
    if amount < 0:
        return null
    unsafe:
        let box = ptr[int]<-memory.zeroed(1, size_of(int))
        read(box) = amount
        return box

function by_guard(box: ptr[int]?) -> int:
    let present = box else:
        return -1
    unsafe:
        return read(present)

function by_test(box: ptr[int]?) -> int:
    if box != null:
        unsafe:
            return read(box)
    return -1

function main() -> int:
    print.value("guard", by_guard(boxed(8)))
    print.value("guard", by_guard(null))
    print.value("test", by_test(boxed(9)))
    print.value("test", by_test(boxed(-9)))
    print.truth("absent", boxed(-1) == null)
    return 0
