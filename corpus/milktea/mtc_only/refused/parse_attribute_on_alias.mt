@[packed]
type Size = int
