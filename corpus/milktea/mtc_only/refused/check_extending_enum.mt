enum Heat:
    low
    high

extending Heat:
    function is_hot() -> bool:
        return true
