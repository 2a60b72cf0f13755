interface Priced:
    function price() -> int:
        return 1
