struct Node:
    value: int
    next: own[Node]?

extending Node:
    editable function bump() -> void:
        this.value += 1

function walk(head: own[Node], bits: float, bytes: ptr[ubyte]) -> uint:
    head.bump()
    head.value = 2
    let next = head.next else:
        return 0
    var table = array[array[int, 2], 2](array[int, 2](1, 2), array[int, 2](3, 4))
    let cell = get(table[1], next.value) else:
        return 1
    let fixed = const_ptr_of(table[0][1])
    unsafe:
        let nodes = ptr[Node]<-bytes
        (nodes + 1).value = read(cell) + fixed[0]
        nodes[2].bump()
        bytes[0..2] = (1, 2)
        return reinterpret[uint](bits)
