external function brew[T](size: T) -> void
