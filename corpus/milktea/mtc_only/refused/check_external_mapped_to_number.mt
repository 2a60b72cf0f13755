external function brew() -> void = 1
