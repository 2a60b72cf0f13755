external function brew(name: str as cstr) -> void
