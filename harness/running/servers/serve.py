"""Keeps a Python compiler loaded and forks it for each call. docs/reference/cache.md gives the protocol.

Usage: python serve.py file|module TARGET PRELOAD...
With an empty TARGET, each call is a whole command.
It runs under the compiler's own interpreter, so it imports nothing of phasediff.
"""

from __future__ import annotations

import atexit
import gc
import importlib
import importlib.machinery
import os
import runpy
import socket
import sys
import threading
import types
from collections.abc import Iterator


def requests(channel: socket.socket) -> Iterator[tuple[list[int], list[str]]]:
    """The streams and words of each call, until the harness hangs up."""
    channel.sendall(b"ready\n")
    while True:
        streams = [stream for _ in range(2) for stream in socket.recv_fds(channel, 1, 1)[1]]
        if len(streams) != 2:
            os._exit(0)
        with channel.makefile("rb") as reader:
            request = reader.read(int(reader.readline()))
        yield streams, [os.fsdecode(word) for word in request.split(b"\0")]


def wait_for(child: int, streams: list[int], channel: socket.socket) -> int:
    for stream in streams:
        os.close(stream)
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    channel.sendall(b"exited %d\n" % code)
    return code


def serve(channel: socket.socket) -> tuple[list[int], list[str]]:
    """Returns only in a child, with its streams and words."""
    calls = requests(channel)
    while True:
        streams, words = next(calls)
        child = os.fork()
        if not child:
            os.setpgid(0, 0)
            channel.sendall(b"started %d\n" % os.getpid())
            channel.close()
            return streams, words
        wait_for(child, streams, channel)


def launch(channel: socket.socket) -> None:
    """Start each call as a process of its own, so that one strace serves them all."""
    import subprocess

    with open("/proc/self/environ", "rb") as file:  # Python may have added to os.environ
        env = dict(entry.split(b"=", 1) for entry in file.read().split(b"\0") if entry)
    for streams, (directory, scratch, *argv) in requests(channel):
        env[b"TMPDIR"] = os.fsencode(scratch)
        stdout, stderr = streams
        child = subprocess.Popen(argv, cwd=directory, env=env, stdout=stdout, stderr=stderr, process_group=0)
        channel.sendall(b"started %d\n" % child.pid)
        child.returncode = wait_for(child.pid, streams, channel)


def run(kind: str, target: str, script: types.CodeType | None) -> None:
    main = sys.modules["__main__"] = types.ModuleType("__main__")
    if script:
        main.__file__ = target
        main.__loader__ = importlib.machinery.SourceFileLoader("__main__", target)
        exec(script, vars(main))
    else:
        # What the interpreter itself calls for -m, and for a directory with a __main__.py.
        runpy._run_module_as_main(target if kind == "module" else "__main__", kind == "module")  # type: ignore[attr-defined]


def report(error: BaseException) -> None:
    """Print an uncaught exception without the frames of this file."""
    trace = error.__traceback__
    while trace and trace.tb_frame.f_globals is globals():
        trace = trace.tb_next
    sys.excepthook(type(error), error.with_traceback(trace), trace)


def leave(code: object, files_at_start: int) -> None:
    """Exit without tearing down the heap, unless threads or open files need the interpreter's own way out."""
    is_plain = code is None or (isinstance(code, int) and 0 <= code < 256)
    if is_plain and threading.active_count() == 1:
        atexit._run_exitfuncs()
        streams = (sys.stdout, sys.stderr)
        is_open = not any(getattr(stream, "closed", True) for stream in streams)
        if (
            is_open
            and streams == (sys.__stdout__, sys.__stderr__)
            and len(os.listdir("/dev/fd")) == files_at_start
        ):
            sys.stdout.flush()
            sys.stderr.flush()
            os._exit(code if isinstance(code, int) else 0)
    raise SystemExit(code)


def main() -> None:
    kind, target, *preload = sys.argv[1:]
    channel = socket.socket(fileno=os.dup(0))
    with open(os.devnull) as nothing:
        os.dup2(nothing.fileno(), 0)
    if not target:
        launch(channel)

    is_script = kind == "file" and os.path.isfile(target)
    has_own_directory = sys.path[0] == os.path.dirname(os.path.realpath(__file__))  # not under -I or -P
    if has_own_directory:
        del sys.path[0]
    if kind == "file" and (has_own_directory or not is_script):
        sys.path.insert(0, os.path.dirname(os.path.realpath(target)) if is_script else target)
    sys.argv = [target if kind == "file" else "-m"]
    for entry in preload:
        importlib.import_module(entry)
    if threading.active_count() > 1:
        sys.exit("a thread started while loading would not survive a fork")
    script = None
    if is_script:
        with open(target, "rb") as file:
            script = compile(file.read(), target, "exec", dont_inherit=True)
    sys.stdout.flush()
    sys.stderr.flush()
    gc.freeze()

    streams, (directory, scratch, *args) = serve(channel)
    for number, stream in enumerate(streams, start=1):
        os.dup2(stream, number)
        os.close(stream)
    os.chdir(directory)
    os.environ["TMPDIR"] = scratch
    if "tempfile" in sys.modules:
        vars(sys.modules["tempfile"])["tempdir"] = None
    if kind == "module" and has_own_directory:
        sys.path.insert(0, directory)
    sys.argv += args
    files_at_start = len(os.listdir("/dev/fd"))
    code: object = 0
    try:
        run(kind, target, script)
    except SystemExit as request:
        code = request.code
    except Exception as error:
        report(error)
        code = 1
    leave(code, files_at_start)


if __name__ == "__main__":
    main()
