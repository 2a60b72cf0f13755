interface Made:
    static function make() -> int

struct Cup implements Made:
    size: int

extending Cup:
    function make() -> int:
        return 1
