# Shows a float literal as mtc's trees do, which is C's "%g". The core has no floats, so this works on digits.
import libc
import strings

const SHOWN_DIGITS: int = 6
const FRACTION_BITS: ulong = 52
const INFINITE_EXPONENT: int = 2047
const EXPONENT_BIAS: int = 1075

## The value is 0.DIGITS times ten to the power of `point`.
struct Decimal:
    digits: str
    point: int

public function show(lexeme: str) -> str:
    let bits = nearest_double(lexeme)
    if bits == 0:
        return "0.0"
    if int<-(bits >> FRACTION_BITS) == INFINITE_EXPONENT:
        return "Inf.0"
    let value = rounded(exact(bits))
    return if value.point < -3 or value.point > SHOWN_DIGITS: scientific(value) else: plain(value)

function nearest_double(lexeme: str) -> ulong:
    var text: strings.Buffer
    for offset in 0..strings.length(lexeme):
        if strings.byte_at(lexeme, offset) != '_':
            strings.add_byte(text, strings.byte_at(lexeme, offset))
    var bits: ulong = 0
    unsafe: libc.sscanf(strings.to_c(strings.contents(text)), c"%lf", ptr[void]<-ptr_of(bits))
    return bits

## To halve is to multiply by five and move the point.
function exact(bits: ulong) -> Decimal:
    let hidden_bit = (ulong<-1) << FRACTION_BITS
    let biased = int<-(bits >> FRACTION_BITS)
    var digits = strings.digits(if biased == 0: bits else: bits % hidden_bit + hidden_bit, 10, 1)
    let exponent = (if biased == 0: 1 else: biased) - EXPONENT_BIAS
    for _ in 0..exponent:
        digits = strings.multiply_and_add(digits, 2, 0)
    for _ in exponent..0:
        digits = strings.multiply_and_add(digits, 5, 0)
    return Decimal(digits = digits, point = strings.length(digits) + (if exponent < 0: exponent else: 0))

## A tie goes to the even digit.
function rounded(value: Decimal) -> Decimal:
    let kept = strings.slice(value.digits, 0, SHOWN_DIGITS)
    let rest = without_last_zeros(strings.after(value.digits, SHOWN_DIGITS))
    let up = if rest == "5": strings.byte_at(kept, SHOWN_DIGITS - 1) % 2 == 1 else: strings.byte_at(rest, 0) >= '5'
    let digits = strings.multiply_and_add(kept, 1, int<-up)
    let carried = strings.length(digits) - strings.length(kept)
    return Decimal(digits = without_last_zeros(digits), point = value.point + carried)

function without_last_zeros(digits: str) -> str:
    var end = strings.length(digits)
    while strings.byte_at(digits, end - 1) == '0':
        end -= 1
    return strings.slice(digits, 0, end)

function zeros(count: int) -> str:
    return strings.replace_byte(strings.spaces(count), ' ', '0')

function plain(value: Decimal) -> str:
    if value.point <= 0:
        return strings.fill2("0.{}{}", zeros(-value.point), value.digits)
    let digits = strings.concat(value.digits, zeros(value.point + 1 - strings.length(value.digits)))
    return strings.fill2("{}.{}", strings.slice(digits, 0, value.point), strings.after(digits, value.point))

function scientific(value: Decimal) -> str:
    let pointed = strings.fill2("{}.{}", strings.slice(value.digits, 0, 1), strings.after(value.digits, 1))
    let exponent = value.point - 1
    let size = strings.digits(ulong<-(if exponent < 0: -exponent else: exponent), 10, 2)
    return strings.fill3("{}e{}{}", strings.without_suffix(pointed, "."), if exponent < 0: "-" else: "+", size)
