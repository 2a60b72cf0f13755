var size: int = 1
var copy: int = size
