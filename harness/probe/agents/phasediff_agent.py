"""Imported before a Python compiler, to measure it or to slip one line of it.

probe/agent.py sets the variables. It runs under the compiler's own interpreter, so it imports nothing of
phasediff.
"""

from __future__ import annotations

import atexit
import builtins
import contextlib
import functools
import gc
import importlib.machinery
import importlib.util
import operator
import os
import runpy
import sys
import types
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple


def _read(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


MODE = os.environ.pop("PHASEDIFF_PROBE_MODE")
PLAN = os.environ.pop("PHASEDIFF_PROBE_PLAN", "")
PATHS = os.fsdecode(_read(f"{PLAN}/files")).split("\0") if PLAN else []
FILES = {path: index for index, path in enumerate(PATHS)}
MARKS = bytearray(b"0" * int(_read(f"{PLAN}/marks")) if MODE == "infect" else b"")
SET = ord("1")


class Slip(NamedTuple):
    path: str
    source: bytes
    function_line: int


def read_slip(word: str) -> Slip | None:
    if word == "none":
        return None
    name, start, end, text, line, *_ = bytes.fromhex(word).split(b"\0")
    source = _read(os.fsdecode(name))
    return Slip(os.fsdecode(name), source[: int(start)] + text + source[int(end) :], int(line))


def truth(mark: int, value: object) -> bool:
    if value:
        MARKS[mark + 1] = SET
        return True
    MARKS[mark] = SET
    return False


def seen(mark: int, value: object = None) -> object:
    MARKS[mark] = SET
    return value


def _comparison(compare: Callable[[Any, Any], Any]) -> Callable[[Watched, object], Any]:
    def marked(self: Watched, right: object) -> Any:
        is_plain = {type(self.value), type(right)} <= {int, float, str, bytes}
        truth(self.mark, not is_plain or self.value == right)
        return compare(self.value, right)

    return marked


class Watched:
    """Stands for the left side of `<` and its kin, or for the list after `in`."""

    def __init__(self, mark: int, value: Any) -> None:
        self.mark, self.value = mark, value

    __lt__, __le__ = _comparison(operator.lt), _comparison(operator.le)
    __gt__, __ge__ = _comparison(operator.gt), _comparison(operator.ge)

    def __contains__(self, item: object) -> bool:
        elements = enumerate(self.value)
        return any(truth(self.mark + 2 * index, item is each or item == each) for index, each in elements)


class Agent:
    def __init__(self) -> None:
        self.slip = read_slip(os.environ.pop("PHASEDIFF_PROBE_SLIP", "none"))
        self.loaded: set[str] = set()
        self.ran: set[types.CodeType] = set()
        self.functions: dict[tuple[str, int], list[types.FunctionType]] | None = None
        self.arcs_at_load: list[str] = []
        if MODE == "cover":
            self.coverage = _import_coverage().Coverage(data_file=None, branch=True, config_file=False)
            self.coverage.set_option("run:include", [_as_pattern(path) for path in PATHS])
            self.coverage.set_option("run:disable_warnings", ["no-data-collected", "already-imported"])
            self.coverage.start()
        elif MODE == "slip":
            sys.setprofile(lambda frame, event, argument: self.ran.add(frame.f_code))

    def code(self, path: str) -> types.CodeType | None:
        """What to run in place of this file, if anything."""
        real = os.path.realpath(path)
        self.loaded.add(real)
        if self.slip and self.slip.path == real:
            return compile(self.slip.source, path, "exec", dont_inherit=True)
        if MODE == "infect" and real in FILES:
            return compile(_read(f"{PLAN}/{FILES[real]}"), path, "exec", dont_inherit=True)
        return None

    def finish_loading(self) -> None:
        """In a warm server, before its first fork."""
        if self.functions is not None:
            return
        self.functions = {}
        if MODE == "cover":
            self.arcs_at_load = list(self.arcs())
        elif MODE == "slip":
            sys.setprofile(None)
            gc.unfreeze()  # frozen objects are not listed
            real = functools.cache(os.path.realpath)
            for found in gc.get_objects():
                if type(found) is types.FunctionType:
                    place = (real(found.__code__.co_filename), found.__code__.co_firstlineno)
                    self.functions.setdefault(place, []).append(found)
            gc.freeze()

    def call(self) -> None:
        word, kind, target, *arguments = sys.argv[1:]
        sys.setprofile(None)
        if slip := read_slip(word):
            self.slip = slip
            if slip.path in self.loaded and not self.redefine(slip):
                _report("reload")
                os._exit(0)
        self.functions = {}  # a fork by the compiler itself is not the end of loading
        if MODE != "slip":
            atexit.register(lambda: _report(self.findings(target)))
        sys.argv = [target, *arguments]
        main = sys.modules["__main__"] = types.ModuleType("__main__")
        if kind == "module" or os.path.isdir(target):
            sys.path.insert(0, os.getcwd() if kind == "module" else target)
            runpy._run_module_as_main(target if kind == "module" else "__main__", kind == "module")  # type: ignore[attr-defined]
        else:
            _enter(os.path.dirname(os.path.realpath(target)))
            main.__file__ = target
            exec(self.code(target) or compile(_read(target), target, "exec", dont_inherit=True), vars(main))

    def redefine(self, slip: Slip) -> bool:
        """Gives the loaded function the edited code. False where that would not equal loading the edit."""
        functions = (self.functions or {}).get((slip.path, slip.function_line), [])
        if len({function.__code__ for function in functions}) != 1 or functions[0].__code__ in self.ran:
            return False
        old = functions[0].__code__
        for new in _nested(compile(slip.source, old.co_filename, "exec", dont_inherit=True)):
            if (new.co_firstlineno, new.co_name) == (old.co_firstlineno, old.co_name):
                if (new.co_freevars, new.co_flags) != (old.co_freevars, old.co_flags):
                    return False
                for function in functions:
                    function.__code__ = new
                return True
        return False

    def arcs(self) -> Iterator[str]:
        data = self.coverage.get_data()
        for path in data.measured_files() & FILES.keys():
            yield f"{FILES[path]}:" + ",".join(f"{start},{end}" for start, end in data.arcs(path))

    def findings(self, target: str) -> str:
        if MODE == "infect":
            return f"{int(MARKS[::-1], 2):x}"
        if MODE == "cover":
            self.coverage.stop()
            return " ".join([*self.arcs_at_load, *self.arcs()])
        # Libraries are left out, unless the compiler is itself installed as one.
        standard, package = os.path.dirname(os.path.realpath(os.__file__)), target.partition(".")[0]
        return " ".join(
            os.fsencode(path).hex()
            for path in self.loaded
            if f"-packages/{package}/" in path
            or not (path.startswith(f"{standard}/") or "-packages/" in path)
        )


def _nested(code: types.CodeType) -> Iterator[types.CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield constant
            yield from _nested(constant)


def _as_pattern(path: str) -> str:
    return "".join("?" if character in "[]*" else character for character in path)


def _import_coverage() -> Any:
    """The compiler's interpreter may not have it, so it takes phasediff's."""
    spec = importlib.machinery.PathFinder.find_spec("coverage", [os.fsdecode(_read(f"{PLAN}/library"))])
    assert spec and spec.loader
    module = sys.modules["coverage"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _report(text: str) -> None:
    sys.stderr.flush()
    with open(2, "wb", closefd=False) as stream:
        stream.write(f"\0phasediff:{text}\0\n".encode())


def _enter(directory: str) -> None:
    """Search beside the compiler's script first, even for a name such as `ast` that coverage.py imported."""
    if directory and sys.path[:1] != [directory]:
        sys.path.insert(0, directory)
        for name in sys.modules.keys() - _AT_START:
            if os.path.exists(f"{directory}/{name}.py") or os.path.exists(f"{directory}/{name}/__init__.py"):
                del sys.modules[name]


_AT_START = set(sys.modules)
with contextlib.suppress(ValueError):
    sys.path.remove(os.path.dirname(os.path.realpath(__file__)))
AGENT = Agent()
_enter(os.environ.pop("PHASEDIFF_PROBE_DIRECTORY", ""))
_get_code = importlib.machinery.SourceFileLoader.get_code
importlib.machinery.SourceFileLoader.get_code = (  # type: ignore[method-assign]
    lambda loader, fullname: AGENT.code(loader.path) or _get_code(loader, fullname)  # type: ignore[assignment, attr-defined]
)
vars(builtins)["_phasediff"] = sys.modules[__name__]
os.register_at_fork(before=AGENT.finish_loading)
