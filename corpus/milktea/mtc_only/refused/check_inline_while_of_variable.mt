function brew(is_hot: bool) -> void:
    inline while is_hot:
        pass
