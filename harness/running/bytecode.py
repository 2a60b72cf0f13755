"""Notices compiled Python that would answer for an edited source.

Python trusts a .pyc file whose source has the same size and the same time, to the second.
"""

import importlib.util
import marshal
import struct
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

_HEADER = struct.Struct("<4sIII")


def has_stale_bytecode(directories: Iterable[Path]) -> bool:
    for directory in directories:
        for compiled in (directory / "__pycache__").glob("*.pyc"):
            with suppress(OSError, ValueError, EOFError, struct.error):
                if _is_stale(compiled, directory / f"{compiled.name.partition('.')[0]}.py"):
                    return True
    return False


def _is_stale(compiled: Path, source: Path) -> bool:
    status = source.stat()
    if status.st_ctime_ns < compiled.stat().st_mtime_ns:
        return False
    content = compiled.read_bytes()
    magic, flags, seconds, size = _HEADER.unpack_from(content)
    if not flags and (seconds, size) != (int(status.st_mtime) & 0xFFFFFFFF, status.st_size):
        return False  # Python sees this for itself
    if magic != importlib.util.MAGIC_NUMBER:
        return True
    try:
        current = compile(source.read_bytes(), source, "exec", dont_inherit=True)
    except SyntaxError:
        return True
    return bool(marshal.loads(content[_HEADER.size :]) != current)
