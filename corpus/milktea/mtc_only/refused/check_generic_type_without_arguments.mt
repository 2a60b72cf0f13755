struct Box[T]:
    item: T

type Crate = Box
