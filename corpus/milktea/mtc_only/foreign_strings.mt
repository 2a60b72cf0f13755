import mtc_only.lib.bindings as c

foreign function find(name: str as cstr, other: str as cstr) -> int = c.kettle_find
foreign function tag(tags: span[str] as span[cstr]) -> int = c.kettle_tags(tags.data, tags.len)
foreign function label(labels: span[str] as span[ptr[char]]) -> int = c.kettle_labels(labels.data, labels.len)
foreign function rename(text: span[char] as ptr[char], count: ptr_uint) -> int = c.kettle_name
foreign function log(format: str as cstr, ...) -> int = c.kettle_log

const USUAL: str = "usual"

function announce(name: str, names: span[str]) -> int:
    let literal = "literal"
    var known = array[str, 2]("green", "black")
    var text: str_buffer[16]
    var raw: array[char, 16]
    find(name, literal)
    var total = find(USUAL, c"raw")
    total += find(name, name) + 1
    let tagged = tag(names)
    tag(known)
    label(names)
    label(known)
    rename(text, 16)
    rename(raw, 16)
    log("%d %s", tagged, name)
    log(name, 1.5, "text")
    while find(name, "again") > 0:
        total += if total > 2: find(name, name) else: 0
    return find(name, name) + total
