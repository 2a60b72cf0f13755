"""Talks to a server that keeps an interpreted compiler loaded. docs/reference/cache.md gives the protocol."""

from __future__ import annotations

import os
import select
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

from phasediff.config.settings import Limits
from phasediff.running.command import Script
from phasediff.system.inputs import Inputs, Reads, is_steady, snapshot
from phasediff.system.janitor import end_group, scratch_directory, watch_group
from phasediff.system.observe import Log, Trace
from phasediff.system.process import Finished, own_group, supervise
from phasediff.text import one_line

_SCRIPTS = Path(__file__).resolve().parent / "servers"
SERVERS = {"ruby": _SCRIPTS / "serve.rb", "python": _SCRIPTS / "serve.py"}
# Loads nothing, and starts any command. Starting strace takes longer than a quick compiler does.
LAUNCHER = Script("python", (sys.executable, "-I", "-S", "-B"), "", False, ())
# For a reply that needs only a fork or a wait. A server that misses it costs one cold call.
_REPLY_SECONDS = 3.0
_LOAD_OUTPUT_BYTES = 1 << 15
_LOSSES_IN_A_ROW = 3


class ServerLostError(Exception):
    """The server died, hung or broke the protocol."""


class Server:
    """One loaded compiler, answering one call at a time."""

    def __init__(
        self,
        script: Script,
        preload: Sequence[str],
        env: Mapping[str, str],
        limits: Limits,
        is_observed: bool = False,
    ) -> None:
        self.loaded: Inputs | None = None  # what it read before any call, if that is known
        self.is_observed = is_observed
        self._unread = b""
        self._resources = ExitStack()
        try:
            self._start(script, preload, env, limits)
        except BaseException:
            self.close()
            raise

    def _start(self, script: Script, preload: Sequence[str], env: Mapping[str, str], limits: Limits) -> None:
        directory = self._resources.enter_context(scratch_directory())
        self._channel, their_end = socket.socketpair()
        self._resources.enter_context(self._channel)
        self._channel.settimeout(_REPLY_SECONDS)
        kind = "module" if script.is_module else "file"
        argv = [*script.interpreter, str(SERVERS[script.runtime]), kind, script.target, *preload]
        loading = Trace()
        self._log = Log(self._resources.enter_context(scratch_directory())) if self.is_observed else None
        with their_end:
            process = subprocess.Popen(
                [*(self._log.prefix if self._log else ()), *argv],
                stdin=their_end.fileno(),
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                cwd=directory,
                env={**env, "TMPDIR": str(directory)},
                **own_group(),
            )
        self._resources.enter_context(process)
        self._resources.callback(end_group, process.pid)
        watch_group(process.pid)
        assert process.stdout and process.stderr
        try:
            is_ready = self._line(limits.timeout) == b"ready"
        except ServerLostError:
            is_ready = False
            with suppress(subprocess.TimeoutExpired):
                process.wait(1)
        # A cold process would print this on every call.
        self._on_loading = [_available(stream.fileno()) for stream in (process.stdout, process.stderr)]
        if not is_ready:
            lines = self._on_loading[1].strip().splitlines() or [b"it never became ready"]
            raise ServerLostError(one_line(lines[-1 if script.runtime == "python" else 0]))
        if max(map(len, self._on_loading)) >= _LOAD_OUTPUT_BYTES:
            raise ServerLostError("it prints too much while loading")
        if self._log:
            self._log.drain(loading, directory, directory)
            loaded = Inputs({}) if script is LAUNCHER else snapshot(loading)
            self.loaded = loaded if is_steady(loading, loaded) else None

    def call(
        self,
        args: Sequence[str],
        cwd: Path,
        limits: Limits,
        trace: Trace | None = None,
        at: Path | None = None,
    ) -> Finished:
        """`cwd` is the call's scratch directory. It runs there, unless `at` names another."""
        request = b"\0".join(map(os.fsencode, (str(at or cwd), str(cwd), *args)))
        with ExitStack() as stack:
            streams = []
            # macOS can lose a descriptor that is closed while it is on its way.
            with ExitStack() as sent:
                for _ in range(2):
                    ours, theirs = os.pipe()
                    stack.callback(os.close, ours)
                    sent.callback(os.close, theirs)
                    streams.append(ours)
                    socket.send_fds(self._channel, [b"."], [theirs])
                self._channel.sendall(b"%d\n%s" % (len(request), request))
                # Once the child has a group of its own, it is up to `supervise` to end it.
                pid = self._number(b"started", _REPLY_SECONDS)
            if pid is None or pid <= 1:
                raise ServerLostError("it did not start the call")
            has_exited = False

            def wait(seconds: float) -> int | None:
                nonlocal has_exited
                code = self._number(b"exited", seconds)
                has_exited = code is not None
                return code

            finished = supervise(pid, (streams[0], streams[1]), wait, limits, cwd)
        if not has_exited and wait(_REPLY_SECONDS) is None:
            raise ServerLostError("it did not report the end of the call")
        if self._log and trace:
            self._log.drain(trace, at or cwd, cwd, finished.timed_out)
        stdout, stderr = self._on_loading
        return replace(finished, stdout=stdout + finished.stdout, stderr=stderr + finished.stderr)

    def close(self) -> None:
        self._resources.close()

    def _number(self, word: bytes, seconds: float) -> int | None:
        line = self._line(seconds)
        if line is None:
            return None
        found, _, number = line.partition(b" ")
        if found != word or not number.removeprefix(b"-").isdigit():
            raise ServerLostError(f"it answered {one_line(line)!r}")
        return int(number)

    def _line(self, seconds: float) -> bytes | None:
        deadline = time.monotonic() + seconds
        while b"\n" not in self._unread:
            if not _is_readable(self._channel.fileno(), deadline - time.monotonic()):
                return None
            received = self._channel.recv(256)
            if not received:
                raise ServerLostError("it ended")
            self._unread += received
        line, _, self._unread = self._unread.partition(b"\n")
        return line


def _is_readable(descriptor: int, seconds: float) -> bool:
    poll = select.poll()
    poll.register(descriptor, select.POLLIN)
    return bool(poll.poll(max(seconds, 0) * 1000))


def _available(descriptor: int) -> bytes:
    return os.read(descriptor, _LOAD_OUTPUT_BYTES) if _is_readable(descriptor, 0) else b""


class WarmPool:
    """The servers of one command: one for each thread that calls at once, all on the same version of it."""

    def __init__(self, script: Script, preload: Sequence[str], limits: Limits) -> None:
        self.script = script
        self.problem = ""  # why calls are cold after all
        self._preload = preload
        self._limits = limits
        self._lock = threading.Lock()
        self._idle: list[Server] = []
        self._version = ""
        self._losses = self._reloads = 0
        self._owner = os.getpid()
        self._inherited: list[Server] = []

    def call(
        self,
        args: Sequence[str],
        version: str,
        env: Mapping[str, str],
        cwd: Path,
        limits: Limits,
        reads: Reads | None = None,
        at: Path | None = None,
    ) -> Finished | None:
        """None if the call has to be made cold. `version` changes whenever the compiler's files do."""
        if version != self._version or self._owner != os.getpid():
            self.close()
            self._version, self._losses, self.problem = version, 0, ""
        if self.problem:
            return None
        with self._lock:
            # One call may be observed and the next not, so both kinds of server are kept.
            if server := next((each for each in self._idle[::-1] if each.is_observed == bool(reads)), None):
                self._idle.remove(server)
        if server and not self._is_fit(server):
            server.close()
            server = None
        try:
            server = server or Server(self.script, self._preload, env, self._limits, bool(reads))
        except (ServerLostError, OSError) as error:
            self.problem = f"its server did not start: {error}"
            return None
        is_reusable = False
        try:
            trace = reads.trace if reads else None
            finished = server.call((*self.script.args, *args), cwd, limits, trace, at)
            if reads and server.loaded:
                reads.loaded = (server.loaded,) if server.loaded.states else ()
            elif reads:
                reads.trace.blind = "a file changed while its server loaded"
            with self._lock:
                self._losses = 0
                if is_reusable := version == self._version:
                    self._idle.append(server)
            return finished
        except (ServerLostError, OSError) as error:
            self._losses += 1
            if self._losses >= _LOSSES_IN_A_ROW:
                self.problem = f"its server keeps failing: {error}"
            return None
        finally:
            if not is_reusable:
                server.close()

    def _is_fit(self, server: Server) -> bool:
        if server.is_observed and not server.loaded and self._reloads < _LOSSES_IN_A_ROW:
            self._reloads += 1  # a file changed while it loaded, so nothing that it says can be cached
            return False
        return not server.loaded or server.loaded.still_hold()

    def close(self) -> None:
        with self._lock:
            servers, self._idle = self._idle, []
            if self._owner != os.getpid():
                # These are the parent's. Holding them keeps their clean-up from running here.
                self._inherited += servers
                self._owner, servers = os.getpid(), []
        for server in servers:
            server.close()
