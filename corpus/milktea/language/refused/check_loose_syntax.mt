# mtc's parser accepts all this, and leaves it to the checker.
attribute[] nowhere
attribute[struct,
    field,] note(text: str = "none")

@[packed(1), align(N), align(4, 8),] @[align(bytes = 2), other.packed]
struct Mixed[T, @if, N: int, U implements A[int,] and b.B] implements C[] = c"mixed":
    @[note] first: ref[@if, T]?
    public struct Inner:
        second: Mixed[@if, 1.5]
    event changed[0x10]

opaque Handle implements Odd, other.Even = c"handle"

interface Odd:
    func required()
    async static function later[]()

extending (
    Mixed):
    function method():
        pass

when MODE:
    Mode.one | Mode.two:
        var first: int
    Mode.three as bound:
        when OTHER:
            else:
                public const SECOND: int = 2
    0..3:
        static_assert(true, "third")

external function mapped[T](out a: int as b, ...) -> int = other

function statements():
    let a = if b: c else: d pass
    let chosen = if a:
        1
    else:
        2
    if a: pass pass
    gather a, b c
    inline = parallel
    let other.Pair(x, _): Pair = (named = 1)
    let made = proc() -> int:
        return 1
    (called)
    match a:
        1: 2
        'a'..'z' | 3 as b:
            pass
    inline match a:
        else as b: 1
    inline if a: pass else: pass
    when a:
        1: 2
    emit @[note] public const INSIDE: int = 1
    call(out a, in -b, await detach c?, a is B is Cat, not a is B | C, a is "é")

function floats():
    let ties = (0.1234565, 1234565.0, 1234575.0, 999999.5, 0.5, 2.5e-5f)
    let edges = (1e400, 1e-400, 4.9e-324, 0.0001, 0.00001, 100000.0, 1_0e5d)

function formats():
    let specs = f"\#{a}#{ a :x }#{b:.12}#{f(if a: b else: x)}#{"a:x"}#{f"#{nested}"}"
    let lines = f<<-TEXT
        \n #{a +
        b} #{match a:
            1: 2
        }
    TEXT
