# No main: starting a thread needs libuv.
var boiled: int = 0
var chilled: int = 0

function boil() -> void:
    boiled += 1

function chill() -> void:
    chilled += 1

public function prepare(cups: span[int]) -> void:
    parallel for index in 0..cups.len:
        cups[index] = 1
    parallel:
        boil()
        chill()
    let boiling = detach boil()
    let chilling = detach chill()
    gather boiling, chilling
