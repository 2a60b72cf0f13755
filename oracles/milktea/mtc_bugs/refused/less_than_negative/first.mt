public const C1: int = 0
