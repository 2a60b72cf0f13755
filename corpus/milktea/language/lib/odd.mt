import language.lib.even

public function holds(number: int) -> bool:
    return number != 0 and even.holds(number - 1)
