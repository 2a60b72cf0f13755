# The file system.
import libc
import memory
import source
import strings
import tree

const MAX_PATH_LENGTH: int = 65536
const ANYONE_MAY_ENTER: uint = 0x1ff

public function environment(name: cstr) -> str:
    let value = libc.getenv(name) else:
        return ""
    return strings.from_c(value)

public function exists(path: str) -> bool:
    return libc.access(strings.to_c(path), 0) == 0

function working_directory() -> str:
    let buffer = unsafe: ptr[char]<-memory.allocate(MAX_PATH_LENGTH, 1)
    if libc.getcwd(buffer, ptr_uint<-MAX_PATH_LENGTH) == null:
        source.fail("cannot find the working directory")
    return strings.from_c(unsafe: cstr<-buffer)

## Without "." and "..", and without following links. The root directory is the empty string.
public function absolute(path: str) -> str:
    let whole = if strings.starts_with(path, "/"): path else: strings.fill2("{}/{}", working_directory(), path)
    let parts = tree.split(whole, '/')
    var result = ""
    for index in 0..tree.count(parts):
        let part = tree.text_at(parts, index)
        if part == "..":
            result = parent(result)
        else if part != "" and part != ".":
            result = strings.fill2("{}/{}", result, part)
    return result

public function parent(path: str) -> str:
    var end = strings.length(path) - 1
    while end > 0 and strings.byte_at(path, end) != '/':
        end -= 1
    return strings.slice(path, 0, end)

## The start of a file, whose lines all end in LF.
public function read_source(path: str) -> tree.Position:
    var text: strings.Buffer
    if not read_lines(path, text):
        source.fail(strings.concat("source file not found: ", path))
    return tree.Position(path = path, text = strings.contents(text), line = 1, column = 1)

function read_lines(path: str, text: ref[strings.Buffer]) -> bool:
    let stream = libc.fopen(strings.to_c(path), c"rb") else:
        return false
    defer: libc.fclose(stream)
    var previous = 0
    var code = libc.fgetc(stream)
    while code >= 0:
        if code == '\r':
            strings.add_byte(text, '\n')
        else if code != '\n' or previous != '\r':
            strings.add_byte(text, code)
        previous = code
        code = libc.fgetc(stream)
    return libc.ferror(stream) == 0

function make_directories(path: str):
    if path != "" and not exists(path):
        make_directories(parent(path))
        libc.mkdir(strings.to_c(path), ANYONE_MAY_ENTER)

function try_write(path: str, text: str) -> bool:
    let stream = libc.fopen(strings.to_c(path), c"wb") else:
        return false
    let written = libc.fwrite(text.data, 1, text.len, stream)
    return libc.fclose(stream) == 0 and written == text.len

public function write(path: str, text: str):
    make_directories(parent(path))
    if not try_write(path, text):
        source.fail(strings.concat("cannot write ", path))
