# Finds, names and parses the modules of a program.
import core
import files
import lexer
import packages
import parse_types
import parser
import source
import strings
import tree

## The folders above a path that hold an entry of this name, the nearest first.
function ancestors_with(path: str, entry: str) -> tree.Node:
    let found = tree.list()
    var folder = path
    while folder != "":
        folder = files.parent(folder)
        if files.exists(strings.fill2("{}/{}", folder, entry)):
            tree.push(found, tree.string(folder))
    return found

public function search_roots(path: str, given: tree.Node) -> tree.Node:
    let roots = tree.list()
    for index in 0..tree.count(given):
        tree.push(roots, tree.string(files.absolute(tree.text_at(given, index))))
    let configured = files.environment(c"MILK_TEA_MODULE_ROOT")
    if configured != "":
        tree.push(roots, tree.string(files.absolute(configured)))
    tree.push_all(roots, ancestors_with(path, "std/."))
    return roots

function refuse_platform(path: str, platform: str):
    if strings.ends_with(path, strings.fill(".{}.mt", platform)):
        source.fail(strings.fill2("source file targets platform {}; active platform is linux: {}", platform, path))

function platform_variant(path: str) -> str:
    refuse_platform(path, "windows")
    refuse_platform(path, "wasm")
    let for_linux = strings.concat(strings.without_suffix(path, ".mt"), ".linux.mt")
    return if files.exists(for_linux): for_linux else: path

function module_name(path: str, roots: tree.Node) -> str:
    var longest = -1
    for index in 0..tree.count(roots):
        let root = tree.text_at(roots, index)
        if strings.starts_with(path, strings.concat(root, "/")) and strings.length(root) > longest:
            longest = strings.length(root)
    if longest < 0:
        longest = strings.length(files.parent(path))
    let stem = strings.without_suffix(strings.after(path, longest + 1), ".mt")
    return strings.replace_byte(strings.without_suffix(stem, ".linux"), '/', '.')

function read_module(path: str, name: str) -> tree.Node:
    let start = files.read_source(path)
    let node = tree.make("Module", start)
    tree.set_text(node, "name", name)
    tree.set_text(node, "path", path)
    tree.set(node, "file", parser.parse(lexer.lex(start), name))
    tree.set(node, "imports", tree.bare("table"))
    tree.set(node, "symbols", tree.bare("table"))
    return node

public function read_root(given: str, roots: tree.Node) -> tree.Node:
    let path = platform_variant(given)
    let manifests = ancestors_with(path, "package.toml")
    if tree.count(manifests) == 0:
        return read_module(path, module_name(path, roots))
    let source_root = packages.source_root(tree.text_at(manifests, 0))
    let inside = strings.starts_with(path, strings.concat(source_root, "/"))
    let root = read_module(path, module_name(path, if inside: tree.list_of(tree.string(source_root)) else: roots))
    tree.set_flag(root, "in_package", true)
    return root

function locate(name: str, roots: tree.Node) -> str:
    let relative = strings.replace_byte(name, '.', '/')
    for index in 0..tree.count(roots):
        let path = platform_variant(strings.fill2("{}/{}.mt", tree.text_at(roots, index), relative))
        if files.exists(path):
            return path
    source.fail(strings.concat("module not found: ", name))
    return ""

## Every module of the program, the root first. Imports may form cycles.
public function read_imports(root: tree.Node, roots: tree.Node) -> tree.Node:
    if tree.flag(root, "in_package"):
        source.unsupported("package", tree.at(root))
    let by_path = tree.bare("table")
    tree.set(by_path, tree.text(root, "path"), root)
    var done = 0
    while done < tree.count(by_path):
        let importer = tree.item(by_path, done)
        core.refuse_outside(tree.get(importer, "file"))
        let lines = tree.get(tree.get(importer, "file"), "imports")
        for index in 0..tree.count(lines):
            read_import(tree.item(lines, index), tree.get(importer, "imports"), by_path, roots)
        done += 1
    return by_path

function read_import(line: tree.Node, imports: tree.Node, by_path: tree.Node, roots: tree.Node):
    let name = parse_types.dotted(tree.get(line, "path"))
    let alias = tree.text(line, "name")
    if strings.starts_with(name, "std."):
        source.unsupported("standard library import", tree.at(line))
    if tree.has(imports, alias):
        source.type_error(strings.concat("duplicate import alias ", alias), tree.at(line))
    let path = locate(name, roots)
    if not tree.has(by_path, path):
        tree.set(by_path, path, read_module(path, name))
    tree.set(imports, alias, tree.get(by_path, path))
