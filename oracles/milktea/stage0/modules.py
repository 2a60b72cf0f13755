"""Finds, names and parses the modules of a program."""

from phasediff_oracles.milktea.stage0 import core, files, packages
from phasediff_oracles.milktea.stage0.lexer import lex
from phasediff_oracles.milktea.stage0.parser import parse
from phasediff_oracles.milktea.stage0.source import CompileError, type_error, unsupported
from phasediff_oracles.milktea.stage0.tree import Node


def ancestors(path: str) -> list[str]:
    found = []
    while path:
        path = files.parent(path)
        found.append(path)
    return found


def search_roots(path: str, given: list[str]) -> list[str]:
    roots = [files.absolute(root) for root in given]
    if configured := files.environment("MILK_TEA_MODULE_ROOT"):
        roots.append(files.absolute(configured))
    return roots + [folder for folder in ancestors(path) if files.exists(f"{folder}/std/.")]


def platform_variant(path: str) -> str:
    for platform in ("windows", "wasm"):
        if path.endswith(f".{platform}.mt"):
            raise CompileError(f"source file targets platform {platform}; active platform is linux: {path}")
    variant = path.removesuffix(".mt") + ".linux.mt"
    return variant if files.exists(variant) else path


def module_name(path: str, roots: list[str]) -> str:
    holders = [root for root in roots if path.startswith(root + "/")]
    root = max(holders, key=len, default=files.parent(path))
    return path[len(root) + 1 :].removesuffix(".mt").removesuffix(".linux").replace("/", ".")


def read_module(path: str, name: str) -> Node:
    source = files.read_source(path)
    return Node("Module", name=name, path=path, file=parse(lex(source), name), imports={}, symbols={})


def read_root(path: str, roots: list[str]) -> Node:
    path = platform_variant(path)
    package = next((folder for folder in ancestors(path) if files.exists(f"{folder}/package.toml")), None)
    if package is None:
        return read_module(path, module_name(path, roots))
    source_root = packages.source_root(package)
    module = read_module(
        path, module_name(path, [source_root] if path.startswith(f"{source_root}/") else roots)
    )
    module.in_package = True
    return module


def locate(name: str, roots: list[str]) -> str:
    for root in roots:
        path = platform_variant(f"{root}/{name.replace('.', '/')}.mt")
        if files.exists(path):
            return path
    raise CompileError(f"module not found: {name}")


def read_imports(root: Node, roots: list[str]) -> list[Node]:
    """Every module of the program, the root first. Imports may form cycles."""
    if root.in_package:
        raise unsupported("package", root.file.at._replace(line=1, column=1))
    modules = [root]
    by_path = {root.path: root}
    for module in modules:
        core.refuse_outside(module.file)
        for line in module.file.imports:
            name = ".".join(line.path.parts)
            if name.startswith("std."):
                raise unsupported("standard library import", line.at)
            if line.name in module.imports:
                raise type_error(f"duplicate import alias {line.name}", line.at)
            path = locate(name, roots)
            if path not in by_path:
                by_path[path] = read_module(path, name)
                modules.append(by_path[path])
            module.imports[line.name] = by_path[path]
    return modules
