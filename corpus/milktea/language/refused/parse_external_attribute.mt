external

# The attribute is refused before the event is.
@[packed]
event changed
