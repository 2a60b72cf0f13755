import language.lib.odd

public function holds(number: int) -> bool:
    return number == 0 or odd.holds(number - 1)
