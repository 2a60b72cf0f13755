# Memory is never freed: the process ends with the compilation.
import libc

public function allocate(count: int, size: ptr_uint) -> ptr[void]:
    let block = libc.calloc(ptr_uint<-count, size) else:
        fatal("out of memory")
    return block

## A larger, zeroed block that starts with the first `used` items of another.
public function grow(block: ptr[void], used: int, count: int, size: ptr_uint) -> ptr[void]:
    let larger = allocate(count, size)
    if used > 0:
        libc.memcpy(larger, block, (ptr_uint<-used) * size)
    return larger
