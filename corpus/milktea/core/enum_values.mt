# A member without a value follows the one before it, and the first is zero.
import core.lib.print

enum Size: int
    small
    medium
    large

enum Offset: int
    behind = -2
    near
    level
    far = 10
    farther

function main() -> int:
    print.value("small", int<-Size.small)
    print.value("large", int<-Size.large)
    print.value("near", int<-Offset.near)
    print.value("level", int<-Offset.level)
    print.value("farther", int<-Offset.farther)
    return 0
