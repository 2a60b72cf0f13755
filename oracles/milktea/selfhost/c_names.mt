# Names that are safe to use in C.
import strings
import tree

const RESERVED: str = "alignas alignof asm auto bool break case char const constexpr continue "
    "default do double else enum errno extern false float for goto if inline int linux long main nullptr "
    "register restrict return short signed sizeof static static_assert stderr stdin stdout struct switch "
    "thread_local true typedef typeof union unix unsigned void volatile while"

## Adds "_" to keywords and to whatever might be a macro, a header's type or one of our own names.
public function escape(name: str) -> str:
    let first = strings.byte_at(name, 0)
    let risky_start = strings.is_capital(first) or first == '_' or strings.starts_with(name, "mt_")
    let risky_end = strings.ends_with(name, "_") or strings.ends_with(name, "_t")
    if risky_start or risky_end or strings.is_one_of(name, RESERVED):
        return strings.concat(name, "_")
    return name

public function qualify(module_name: str, name: str) -> str:
    var prefix: strings.Buffer
    if not strings.is_letter(strings.byte_at(module_name, 0)):
        strings.add(prefix, "module_")
    for offset in 0..strings.length(module_name):
        let code = strings.byte_at(module_name, offset)
        strings.add_byte(prefix, if strings.is_letter(code) or strings.is_digit(code): code else: '_')
    return strings.fill2("{}_{}", strings.contents(prefix), name)

## The name, numbered if it is already in use.
public function claim(name: str, taken: tree.Node, outer: tree.Node) -> str:
    var candidate = escape(name)
    var number = 1
    while tree.has(taken, candidate) or tree.has(outer, candidate):
        number += 1
        candidate = escape(strings.fill2("{}_{}", name, strings.decimal(number)))
    tree.set_flag(taken, candidate, true)
    return candidate
