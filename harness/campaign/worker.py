"""A process of the local pool. It leaves when its standard input closes, as it does if its owner dies."""

from __future__ import annotations

import os
import signal
import sys
import tempfile
import threading
from contextlib import closing, suppress
from multiprocessing.connection import Connection

from phasediff.campaign.performer import Performer
from phasediff.system.janitor import scratch_space

SECONDS_TO_UNWIND = 3


def serve(connection: Connection) -> None:
    tempfile.tempdir = str(scratch_space())  # the janitor clears it, however this process ends
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    threading.Thread(target=_watch_owner, args=[threading.get_ident()], daemon=True).start()
    with suppress(EOFError, ConnectionError), closing(Performer(connection.recv())) as performer:
        while True:
            connection.send(performer.perform(connection.recv()))


def _watch_owner(main_thread: int) -> None:
    os.read(sys.stdin.fileno(), 1)
    signal.alarm(SECONDS_TO_UNWIND)
    signal.pthread_kill(main_thread, signal.SIGTERM)


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        try:
            serve(Connection(int(sys.argv[1])))
        finally:
            signal.signal(signal.SIGTERM, signal.SIG_IGN)
