type Size = Absent

struct Cup:
    lid: Lid

variant Order:
    pot(kind: Kind)

extending Cup:
    function size() -> int:
        return "large"
