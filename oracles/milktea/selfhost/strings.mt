# Strings of bytes, and a buffer to build them in.
import libc
import memory

public struct Buffer:
    data: ptr[char]
    used: int
    capacity: int

public function length(text: str) -> int:
    return int<-text.len

## The byte at an offset, or -1 outside the text.
public function byte_at(text: str, offset: int) -> int:
    if offset < 0 or offset >= length(text):
        return -1
    let byte_value = unsafe: ubyte<-read(text.data + offset)
    return byte_value

public function slice(text: str, start: int, end: int) -> str:
    let stop = if end < length(text): end else: length(text)
    if start >= stop:
        return ""
    return unsafe: str(data = text.data + start, len = ptr_uint<-(stop - start))

public function after(text: str, start: int) -> str:
    return slice(text, start, length(text))

public function has_at(text: str, offset: int, part: str) -> bool:
    return offset >= 0 and slice(text, offset, offset + length(part)) == part

public function starts_with(text: str, prefix: str) -> bool:
    return has_at(text, 0, prefix)

public function ends_with(text: str, suffix: str) -> bool:
    return has_at(text, length(text) - length(suffix), suffix)

public function without_suffix(text: str, suffix: str) -> str:
    return if ends_with(text, suffix): slice(text, 0, length(text) - length(suffix)) else: text

## The offset of the next such byte, or the length of the text.
public function find(text: str, wanted: int, start: int) -> int:
    var offset = start
    while offset < int<-text.len and (unsafe: read(text.data + offset)) != char<-wanted:
        offset += 1
    return offset

public function is_digit(code: int) -> bool:
    return code >= '0' and code <= '9'

public function is_capital(code: int) -> bool:
    return code >= 'A' and code <= 'Z'

public function is_letter(code: int) -> bool:
    return is_capital(code) or (code >= 'a' and code <= 'z')

## Takes room at the end for so many bytes, and gives its place.
function extend(buffer: ref[Buffer], count: int) -> ptr[char]:
    unsafe:
        if buffer.used + count >= buffer.capacity:
            buffer.capacity = buffer.capacity * 2 + count + 32
            buffer.data = ptr[char]<-memory.grow(ptr[void]<-buffer.data, buffer.used, buffer.capacity, 1)
        buffer.used += count
        return buffer.data + (buffer.used - count)

public function add_byte(buffer: ref[Buffer], code: int):
    unsafe: read(extend(buffer, 1)) = char<-code

public function add(buffer: ref[Buffer], text: str):
    if text.len > 0:
        unsafe: libc.memcpy(ptr[void]<-extend(buffer, length(text)), ptr[void]<-text.data, text.len)

## Adds a separator first, unless the buffer is empty.
public function add_item(buffer: ref[Buffer], separator: str, text: str):
    if buffer.used > 0:
        add(buffer, separator)
    add(buffer, text)

public function contents(buffer: Buffer) -> str:
    if buffer.used == 0:
        return ""
    return unsafe: str(data = buffer.data, len = ptr_uint<-buffer.used)

public function concat(first: str, second: str) -> str:
    var buffer: Buffer
    add(buffer, first)
    add(buffer, second)
    return contents(buffer)

## The template with each "{}" replaced by the next of the values.
public function fill4(template: str, first: str, second: str, third: str, fourth: str) -> str:
    let values = array[str, 4](first, second, third, fourth)
    var buffer: Buffer
    var filled = 0
    var offset = 0
    while offset < length(template):
        if has_at(template, offset, "{}"):
            add(buffer, values[filled])
            filled += 1
            offset += 2
        else:
            add_byte(buffer, byte_at(template, offset))
            offset += 1
    return contents(buffer)

public function fill3(template: str, first: str, second: str, third: str) -> str:
    return fill4(template, first, second, third, "")

public function fill2(template: str, first: str, second: str) -> str:
    return fill4(template, first, second, "", "")

public function fill(template: str, value: str) -> str:
    return fill4(template, value, "", "", "")

public function spaces(count: int) -> str:
    var buffer: Buffer
    while buffer.used < count:
        add_byte(buffer, ' ')
    return contents(buffer)

public function replace_byte(text: str, old: int, new: int) -> str:
    var buffer: Buffer
    for offset in 0..length(text):
        let code = byte_at(text, offset)
        add_byte(buffer, if code == old: new else: code)
    return contents(buffer)

## A number in any base up to 16, padded with zeros to `width` digits.
public function digits(value: ulong, base: ulong, width: int) -> str:
    let digit = int<-(value % base)
    let last = slice("0123456789ABCDEF", digit, digit + 1)
    if value < base and width <= 1:
        return last
    return concat(digits(value / base, base, width - 1), last)

public function decimal(value: int) -> str:
    return digits(ulong<-value, 10, 1)

## Arithmetic on decimal digits, of which there may be any number.
public function multiply_and_add(number: str, factor: int, addend: int) -> str:
    var reversed: Buffer
    var carry = addend
    var index = length(number) - 1
    while index >= 0 or carry > 0:
        if index >= 0:
            carry += (byte_at(number, index) - '0') * factor
        add_byte(reversed, carry % 10 + '0')
        carry /= 10
        index -= 1
    var result: Buffer
    while result.used < reversed.used:
        add_byte(result, byte_at(contents(reversed), reversed.used - result.used - 1))
    return contents(result)

## The place of a word among others that single spaces separate, or -1.
public function place_of(word: str, words: str) -> int:
    var place = 0
    var start = 0
    while start < length(words):
        let end = find(words, ' ', start)
        if end - start == length(word) and has_at(words, start, word):
            return place
        place += 1
        start = end + 1
    return -1

public function is_one_of(word: str, words: str) -> bool:
    return place_of(word, words) >= 0

## The word after `key` in "key value key value ...", or the empty string.
public function lookup(key: str, pairs: str) -> str:
    var start = 0
    while start < length(pairs):
        let middle = find(pairs, ' ', start)
        let end = find(pairs, ' ', middle + 1)
        if slice(pairs, start, middle) == key:
            return slice(pairs, middle + 1, end)
        start = end + 1
    return ""

public function to_c(text: str) -> cstr:
    var buffer: Buffer
    add(buffer, text)
    add_byte(buffer, 0)
    return unsafe: cstr<-buffer.data

public function from_c(text: cstr) -> str:
    return unsafe: str(data = ptr[char]<-text, len = libc.strlen(text))
