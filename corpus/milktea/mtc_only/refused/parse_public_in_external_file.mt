external

public const LIMIT: int = 1
