import core.lib.libc

public function zeroed(count: ptr_uint, size: ptr_uint) -> ptr[void]:
    let block = libc.calloc(count, size) else:
        fatal("out of memory")
    return block

public function resized(block: ptr[void], size: ptr_uint) -> ptr[void]:
    let moved = libc.realloc(block, size) else:
        fatal("out of memory")
    return moved
