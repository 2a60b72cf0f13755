const LATER: proc() -> int = proc() -> int: 1
