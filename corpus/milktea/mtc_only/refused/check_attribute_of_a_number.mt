function brew() -> bool:
    return has_attribute(1, packed)
