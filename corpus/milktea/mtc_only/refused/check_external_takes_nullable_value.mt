external function fill(size: int?) -> void
