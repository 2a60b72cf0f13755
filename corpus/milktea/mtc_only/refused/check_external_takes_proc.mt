external function later(action: proc() -> void) -> void
