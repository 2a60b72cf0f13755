struct Shop:
    struct Till:
        coins: int
        coins: int

    size: int
