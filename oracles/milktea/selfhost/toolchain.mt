# Hands C to the C compiler. No shell runs it, so a path may hold any character.
import files
import libc
import memory
import source
import strings
import tree

const FLAGS: str = "-std=c11 -w -fwrapv -fsigned-char -fno-strict-aliasing"
const CANNOT_START: int = 127

public function compile_c(text: str, output: str, compiler: str, release: bool):
    let c_file = strings.concat(output, ".build.c")
    files.write(c_file, text)
    let command = tree.list()
    # CC may be a command with arguments, or the path of a program that has spaces in it.
    if files.exists(compiler):
        tree.push(command, tree.string(compiler))
    else:
        add_words(command, compiler)
    add_words(command, FLAGS)
    add_words(command, if release: "-O2" else: "-O0")
    tree.push(command, tree.string(c_file))
    add_words(command, "-o")
    tree.push(command, tree.string(output))
    var printed: strings.Buffer
    let status = run(command, printed)
    libc.unlink(strings.to_c(c_file))
    if status >> 8 == CANNOT_START and printed.used == 0:
        source.fail(strings.concat("C compiler not found: ", compiler))
    if status != 0:
        source.fail(strings.concat("C compiler failed:\n", strings.without_suffix(strings.contents(printed), "\n")))

function add_words(command: tree.Node, text: str):
    let words = tree.split(text, ' ')
    for index in 0..tree.count(words):
        if tree.text_at(words, index) != "":
            tree.push(command, tree.item(words, index))

## Runs a command, collects both of its streams, and gives its status as waitpid reports it.
function run(command: tree.Node, printed: ref[strings.Buffer]) -> int:
    var ends: array[int, 2]
    let child = if libc.pipe(ptr_of(ends[0])) == 0: libc.fork() else: -1
    if child < 0:
        source.fail("cannot start a process")
    if child == 0:
        libc.dup2(ends[1], 1)
        libc.dup2(ends[1], 2)
        libc.close(ends[0])
        libc.close(ends[1])
        become(command)
    libc.close(ends[1])
    var code: ubyte = 0
    while libc.read(ends[0], ptr_of(code), 1) == 1:
        strings.add_byte(printed, code)
    libc.close(ends[0])
    var status = -1
    libc.waitpid(child, ptr_of(status), 0)
    return status

function become(command: tree.Node):
    unsafe:
        let words = ptr[cstr]<-memory.allocate(tree.count(command) + 1, size_of(cstr))
        for index in 0..tree.count(command):
            read(words + index) = strings.to_c(tree.text_at(command, index))
        libc.execvp(read(words), words)
    libc.exit(CANNOT_START)
