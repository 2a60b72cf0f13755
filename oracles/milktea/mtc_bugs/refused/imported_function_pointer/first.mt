public function f1() -> int:
    return 1
public var g1: fn() -> int = f1
