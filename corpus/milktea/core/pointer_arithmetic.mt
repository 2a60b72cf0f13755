import core.lib.libc
import core.lib.memory
import core.lib.print

function main() -> int:
    unsafe:
        let cells = ptr[long]<-memory.zeroed(6, size_of(long))
        for index in 0..6:
            read(cells + index) = long<-(index * index)
        let middle = cells + 3
        middle[1] = -1
        print.value("middle", read(middle))
        print.value("before", read(middle - 1))
        print.value("after", cells[4])
        libc.free(ptr[void]<-cells)
    return 0
