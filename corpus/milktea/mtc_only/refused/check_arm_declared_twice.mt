variant Order:
    nothing
    nothing
