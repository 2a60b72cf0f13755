public var g1: int
