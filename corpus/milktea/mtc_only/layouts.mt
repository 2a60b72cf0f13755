union Word:
    whole: ulong
    halves: array[uint, 2]

variant Shape:
    dot
    line(length: double, dashed: bool)

enum Heat: ushort
    low

@[packed]
struct Header:
    tag: ubyte
    length: uint

@[align(32)]
struct Mixed:
    tag: ubyte
    word: Word
    heat: Heat
    name: str
    items: span[int]
    text: str_buffer[5]
    spare: int?
    place: ptr[int]?
    step: fn(value: int) -> int
    shape: Shape

const WHOLE: ptr_uint = size_of(Mixed) + align_of(Mixed) + size_of(Header) + align_of(Header)
const OFFSETS: ptr_uint = offset_of(Mixed, shape) + offset_of(Header, length) + offset_of(Word, halves)
const NATIVE: ptr_uint = size_of(vec3) + size_of(mat4) + size_of(quat) + size_of(simd[int, 4]) + size_of(Task[int])
const VIEWS: ptr_uint = offset_of(str, len) + offset_of(span[int], len) + size_of(Option[long])
static_assert(size_of(Shape) == 24, "a tag, then the largest arm")

function room() -> ptr_uint:
    var bytes: array[ubyte, WHOLE]
    var more: array[ubyte, OFFSETS]
    return bytes.as_span().len + more.as_span().len + NATIVE + VIEWS
