struct Cup:
    public size: int
