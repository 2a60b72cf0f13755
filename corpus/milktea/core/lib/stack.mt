import core.lib.memory

public struct Stack:
    items: ptr[int]
    count: ptr_uint
    capacity: ptr_uint

public function create() -> Stack:
    unsafe:
        return Stack(items = ptr[int]<-memory.zeroed(2, size_of(int)), count = 0, capacity = 2)

public function push(stack: ref[Stack], item: int) -> void:
    if stack.count == stack.capacity:
        stack.capacity *= 2
        unsafe:
            stack.items = ptr[int]<-memory.resized(ptr[void]<-stack.items, stack.capacity * size_of(int))
    unsafe:
        read(stack.items + stack.count) = item
    stack.count += 1

public function pop(stack: ref[Stack]) -> int:
    if stack.count == 0:
        fatal("the stack is empty")
    stack.count -= 1
    unsafe:
        return read(stack.items + stack.count)
