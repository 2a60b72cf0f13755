struct Cup:
    volume: int

public extending Cup:
    function empty() -> bool:
        return this.volume == 0
