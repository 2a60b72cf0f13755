function brew(hot: bool) -> void:
    inline if hot:
        pass
