struct View:
    size: ref[@a, int]
