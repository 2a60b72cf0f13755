@[packed]
enum Heat:
    low
    high
