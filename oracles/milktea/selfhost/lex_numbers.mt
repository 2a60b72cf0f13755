# Integers, floats and characters.
import integers
import scanner
import strings
import tree

const MAX_NUMBER_LENGTH: int = 1000

## The value of a digit, or 16 for any other byte.
function digit_value(code: int) -> int:
    if strings.is_digit(code):
        return code - '0'
    if code >= 'a' and code <= 'f':
        return code - 'a' + 10
    return if code >= 'A' and code <= 'F': code - 'A' + 10 else: 16

function end_of_digits(start: int, base: int) -> int:
    var end = start
    while digit_value(scanner.byte_at(end)) < base or scanner.byte_at(end) == '_':
        end += 1
    return end

## Where a fraction and an exponent end, if any start here.
function end_of_float(start: int) -> int:
    var end = start
    if scanner.byte_at(end) == '.' and strings.is_digit(scanner.byte_at(end + 1)):
        end = end_of_digits(end + 1, 10)
    if scanner.byte_at(end) == 'e' or scanner.byte_at(end) == 'E':
        let sign = scanner.byte_at(end + 1)
        let exponent = if sign == '+' or sign == '-': end + 2 else: end + 1
        if strings.is_digit(scanner.byte_at(exponent)):
            end = end_of_digits(exponent, 10)
    return end

function suffix_at(start: int, suffixes: str) -> str:
    let word = scanner.between(start, scanner.end_of_word(start))
    return if strings.is_one_of(word, suffixes): word else: ""

public function number():
    let start = scanner.offset
    let whole_end = end_of_digits(start, 10)
    let float_end = end_of_float(whole_end)
    if float_end > whole_end:
        let end = float_end + strings.length(suffix_at(float_end, "f d"))
        scanner.take("float", end, tree.word(scanner.between(start, end)))
    else if strings.is_one_of(scanner.between(start, start + 2), "0x 0X"):
        integer(start + 2, 16)
    else if strings.is_one_of(scanner.between(start, start + 2), "0b 0B"):
        integer(start + 2, 2)
    else:
        integer(start, 10)

function integer(first_digit: int, base: int):
    let digits_end = end_of_digits(first_digit, base)
    let suffix = suffix_at(digits_end, "ub us ul iz u z i l b s")
    let end = digits_end + strings.length(suffix)
    if end - scanner.offset > MAX_NUMBER_LENGTH:
        let limit = strings.decimal(MAX_NUMBER_LENGTH)
        scanner.error(strings.fill("integer literal is longer than {} characters", limit), scanner.offset)
    var decimal = "0"
    var bits: ulong = 0
    for index in first_digit..digits_end:
        let digit = digit_value(scanner.byte_at(index))
        if digit < base:
            decimal = strings.multiply_and_add(decimal, base, digit)
            bits = bits * ulong<-base + ulong<-digit
    let token = scanner.take("integer", end, tree.word(decimal))
    tree.set_text(token, "suffix", suffix)
    # A dump shows a literal of any size, but only one of 64 bits has a value.
    if strings.digits(bits, 10, 1) == decimal:
        tree.set(token, "magnitude", tree.number(integers.from_unsigned(bits)))

public function unescape(letter: int) -> int:
    match letter:
        'n':
            return '\n'
        'r':
            return '\r'
        't':
            return '\t'
        '0':
            return 0
        _:
            return letter

public function character():
    let start = scanner.offset
    if start + 1 >= scanner.line_end:
        scanner.error("unterminated character literal", start)
    var value = scanner.byte_at(start + 1)
    var end = start + 2
    if value == '\\':
        if end >= scanner.line_end:
            scanner.error("unterminated escape in character literal", start)
        if scanner.byte_at(end) == 'x':
            value = hex_byte(end)
            end += 3
        else:
            value = unescape(scanner.byte_at(end))
            end += 1
    if scanner.byte_at(end) != '\'':
        scanner.error("expected closing ' in character literal", end)
    scanner.take("char-literal", end + 1, tree.number(integers.from_int(value)))

function hex_byte(letter: int) -> int:
    let high = digit_value(scanner.byte_at(letter + 1))
    let low = digit_value(scanner.byte_at(letter + 2))
    if high == 16 or low == 16:
        scanner.error("invalid hex escape in character literal", letter)
    return high * 16 + low
