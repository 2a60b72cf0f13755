attribute[struct, field] column(name: str, width: int)
attribute[callable] traced(level: int)
attribute[const, event, enum, flags, union, variant] internal

@[column(width = 9, name = "orders")]
struct Order:
    @[column("size", 4)]
    size: int
    price: double

@[internal]
const LIMIT: int = 3

@[internal]
enum Heat:
    low = 2
    high = 5

@[traced(1), deprecated("use widths")]
function old() -> int:
    return LIMIT

function widths() -> ptr_uint:
    var total: ptr_uint = 0
    inline for field in fields_of(Order):
        total += size_of(field.type) + offset_of(Order, field) + align_of(field.type)
        inline if field.type == int:
            let _place: const_ptr[field.type]? = null
    inline for member in members_of(Heat):
        total += ptr_uint<-member.value
    inline for _applied in attributes_of(Order, column):
        total += 1
    if has_attribute(field_of(Order, size), column):
        total += attribute_arg[str](attribute_of(field_of(Order, size), column), name).len
    if has_attribute(callable_of(old), traced):
        total += ptr_uint<-attribute_arg[int](attribute_of(callable_of(old), traced), level)
    return total + ptr_uint<-attribute_arg[int](attribute_of(Order, column), width)
