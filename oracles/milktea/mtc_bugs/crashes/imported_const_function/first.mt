public const function f1() -> int:
    return 1
