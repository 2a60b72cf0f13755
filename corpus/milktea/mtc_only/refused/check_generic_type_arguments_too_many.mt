struct Box[T]:
    item: T

type Crate = Box[int, int]
