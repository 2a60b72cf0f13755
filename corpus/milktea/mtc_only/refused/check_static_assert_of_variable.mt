function brew(hot: bool) -> void:
    static_assert(hot, "must be hot")
