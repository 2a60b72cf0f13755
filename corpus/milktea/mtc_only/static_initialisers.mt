import mtc_only.lib.bindings as c

struct Rule:
    limit: int
    check: fn(amount: int) -> bool
    name: str

union Word:
    whole: uint
    half: ushort

flags Lamp: ubyte
    red = 1
    green = 2
    both = 1 | 2

const LIMIT: int = 6

function is_small(amount: int) -> bool:
    return amount < LIMIT

var rule: Rule = Rule(limit = -LIMIT * 2, check = is_small, name = "small")
var rules: array[Rule, 2] = array[Rule, 2](Rule(limit = 1, check = is_small, name = "one"))
var word: Word = Word(whole = 6)
var lamps: Lamp = Lamp.red | Lamp.green
var picked: int = if LIMIT > 3: c.KETTLE_MAX else: 0
var bytes: ptr_uint = size_of(Rule) + align_of(Word) + offset_of(Rule, name)
var blank: Rule = zero[Rule]
var place: ptr[int]? = null
var label: cstr = c"label"
var is_on: bool = not (LIMIT == 0)

function read_all() -> bool:
    return (
        rule.check(rules[0].limit + blank.limit + picked) and is_on and place == null and lamps == Lamp.both
        and bytes > word.whole
    )

function name() -> cstr:
    return label
