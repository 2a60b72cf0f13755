# Stores through a pointer, and through a pointer held in a field.
import core.lib.memory
import core.lib.print

struct Gauge:
    level: int

struct Panel:
    gauge: ptr[Gauge]
    changes: int

function adjust(panel: ptr[Panel], level: int) -> void:
    unsafe:
        panel.gauge.level = level
        panel.changes += 1

function main() -> int:
    unsafe:
        let gauge = ptr[Gauge]<-memory.zeroed(1, size_of(Gauge))
        let panel = ptr[Panel]<-memory.zeroed(1, size_of(Panel))
        panel.gauge = gauge
        adjust(panel, 30)
        adjust(panel, 45)
        print.value("level", gauge.level)
        print.value("changes", panel.changes)
    return 0
