struct Cup:
    volume
