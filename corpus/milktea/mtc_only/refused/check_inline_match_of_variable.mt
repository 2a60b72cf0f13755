function brew(size: int) -> void:
    inline match size:
        1:
            pass
