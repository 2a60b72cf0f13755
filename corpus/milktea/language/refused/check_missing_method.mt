interface Priced:
    function price() -> int

struct Water implements Priced:
    volume: int

function main() -> int:
    return Water(volume = 0).volume
