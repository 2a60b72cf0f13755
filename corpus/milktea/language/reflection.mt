import core.lib.print

attribute[field] unit(symbol: str)
attribute[callable] traced(level: int)

@[packed]
struct Reading:
    tag: ubyte
    @[unit("ml")]
    volume: int

@[align(16)]
struct Block:
    first: int

enum Leaf:
    green
    black

@[traced(2)]
function measure() -> int:
    return int<-size_of(Reading) + int<-align_of(Block)

const HAS_UNIT: bool = has_attribute(field_of(Reading, volume), unit)
const LEVEL: int = attribute_arg[int](attribute_of(callable_of(measure), traced), level)

function main() -> int:
    inline for field in fields_of(Reading):
        print.line(field.name)
    inline for member in members_of(Leaf):
        print.line(member.name)
    inline for _applied in attributes_of(Reading):
        print.line("an attribute")
    print.truth("unit", HAS_UNIT)
    print.value("level", LEVEL)
    print.value("measure", measure())
    return 0
