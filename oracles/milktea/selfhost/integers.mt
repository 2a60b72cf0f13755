# Exact values of every integer type, from the least long to the greatest ulong.
import strings

## A negative value is in two's complement.
public struct Integer:
    bits: ulong
    negative: bool

public function from_unsigned(bits: ulong) -> Integer:
    return Integer(bits = bits, negative = false)

public function from_signed(bits: ulong) -> Integer:
    return Integer(bits = bits, negative = (bits >> 63) == 1)

public function from_int(value: int) -> Integer:
    return from_signed(ulong<-value)

public function negate(bits: ulong) -> ulong:
    return ~bits + 1

public function magnitude(value: Integer) -> ulong:
    return if value.negative: negate(value.bits) else: value.bits

public function equals(left: Integer, right: Integer) -> bool:
    return left.bits == right.bits and left.negative == right.negative

public function less(left: Integer, right: Integer) -> bool:
    return if left.negative == right.negative: left.bits < right.bits else: left.negative

## Whether the value is from `low` up to, but not including, `high`.
public function within(value: Integer, low: int, high: int) -> bool:
    return not less(value, from_int(low)) and less(value, from_int(high))

public function show(value: Integer) -> str:
    return strings.concat(if value.negative: "-" else: "", strings.digits(magnitude(value), 10, 1))
