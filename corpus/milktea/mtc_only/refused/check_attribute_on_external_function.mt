external

@[deprecated("old")]
external function brew() -> void
