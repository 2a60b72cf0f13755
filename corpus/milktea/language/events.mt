import core.lib.print

event poured[2](int)

function on_poured(volume: int) -> void:
    print.value("poured", volume)

function main() -> int:
    let subscription = poured.subscribe(on_poured) else:
        return 1
    poured.emit(250)
    print.truth("removed", poured.unsubscribe(subscription))
    poured.emit(500)
    return 0
