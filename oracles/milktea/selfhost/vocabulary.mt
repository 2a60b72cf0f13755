# The words and operators of the whole language.

public const KEYWORDS: str = "align_of and as async attribute attribute_arg attribute_of attributes_of "
    "await break callable_of compiler_flag const consuming continue defer detach dyn editable else emit "
    "enum event extending external false field_of fields_of flags fn for foreign function gather "
    "has_attribute if implements import in include inline inout interface is let link match members_of "
    "module not null offset_of opaque or out parallel pass proc public return size_of static "
    "static_assert struct true type union unsafe var variant when while"

## Each operator, then the name of its token.
public const OPERATORS: str = "( lparen ) rparen [ lbracket ] rbracket : colon , comma . dot .. dot-dot "
    "... ellipsis -> arrow ? question @ at ~ tilde + plus - minus * star / slash % percent & amp | pipe ^ "
    "caret << shift-left >> shift-right < less > greater = equal == equal-equal != bang-equal <= "
    "less-equal >= greater-equal += plus-equal -= minus-equal *= star-equal /= slash-equal %= "
    "percent-equal &= amp-equal |= pipe-equal ^= caret-equal <<= shift-left-equal >>= shift-right-equal"

## A line that ends with one of these goes on.
public const CONTINUING: str = "+ - * / % | & ^ << >> == != < <= > >= and or is .."
public const ASSIGNING: str = "= += -= *= /= %= &= |= ^= <<= >>="
## A heredoc may follow only these, an assignment or the start of the file.
public const BEFORE_HEREDOC: str = "newline indent dedent ( [ : , + - * / % | & ^ << >> == != < <= > >= and or "
    "not defer else if in inout match out return while"

public const CORE_TYPES: str = "bool byte char cstr int long ptr_int ptr_uint short str ubyte uint ulong "
    "ushort void"
public const CORE_GENERICS: str = "array ptr ref span"
public const OTHER_TYPES: str = "EventError Option Result SoA Subscription Task atomic attribute_handle "
    "callable_handle const_ptr double field_handle float ivec2 ivec3 ivec4 mat3 mat4 member_handle own "
    "quat simd str_buffer struct_handle vec2 vec3 vec4"
public const OTHER_BUILTINS: str = "adapt attribute_arg attribute_of attributes_of callable_of "
    "const_ptr_of default equal field_of fields_of get has_attribute hash members_of order reinterpret"
