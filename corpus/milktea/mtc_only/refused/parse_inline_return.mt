function brew() -> void:
    inline return
