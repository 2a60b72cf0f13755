struct Key:
    code: int

extending Key:
    static function default() -> Key:
        return Key(code = 7)

    static function hash(value: const_ptr[Key]) -> uint:
        return unsafe: uint<-value.code

    static function equal(left: const_ptr[Key], right: const_ptr[Key]) -> bool:
        return unsafe: left.code == right.code

    static function order(left: const_ptr[Key], right: const_ptr[Key]) -> int:
        return unsafe: left.code - right.code

function fresh[T]() -> T:
    return T.default()

function rank[T](left: ref[T], right: ptr[T]) -> int:
    let usual = default[T]
    if equal[T](left, usual):
        return int<-hash[T](right)
    return order[T](const_ptr_of(usual), right)

function compare() -> int:
    var left = fresh[Key]()
    var right = default[Key]
    return rank(left, ptr_of(right)) + int<-hash[Key](left)
