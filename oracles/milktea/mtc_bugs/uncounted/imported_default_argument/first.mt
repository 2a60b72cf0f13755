public const C1: int = 1
public function f1(p1: int = C1) -> int:
    return p1
