"""Shows a running campaign: a live panel on a terminal, and a plain line now and then in a log."""

from __future__ import annotations

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from phasediff.campaign.duration import show_duration
from phasediff.campaign.finding import Finding
from phasediff.campaign.loop import Campaign
from phasediff.campaign.tasks import Reduce
from phasediff.text import counted, inert, one_line

SECONDS_BETWEEN_LINES = (10, 300)  # at first, and in the end


class Log:
    def __init__(self) -> None:
        self._next_line = float(SECONDS_BETWEEN_LINES[0])

    def found(self, finding: Finding) -> None:
        self.note(f"found {finding.cause} {finding.phase}: {finding.title}")

    def note(self, text: str) -> None:
        with suppress(OSError):  # a terminal that was closed, or a full log, must not end the night
            print(time.strftime("%H:%M:%S"), inert(one_line(text, 400)), file=sys.stderr, flush=True)

    def tick(self, campaign: Campaign) -> None:
        if campaign.elapsed >= self._next_line:
            self._next_line = campaign.elapsed + min(campaign.elapsed, SECONDS_BETWEEN_LINES[1])
            self.note("; ".join(_figures(campaign)))


class Panel(Log):
    def __init__(self) -> None:
        from rich.console import Console
        from rich.live import Live

        super().__init__()
        self.live = Live(console=Console(stderr=True), transient=True, auto_refresh=False)
        self._next_frame = 0.0

    def tick(self, campaign: Campaign) -> None:
        from rich.console import Group
        from rich.progress_bar import ProgressBar
        from rich.text import Text

        if campaign.elapsed >= self._next_frame:
            self._next_frame = campaign.elapsed + 0.25
            lines = _figures(campaign)
            if avoided := campaign.steering.avoided():
                lines.append(f"steering away from {one_line(', '.join(avoided), 100)}")
            bar = ProgressBar(campaign.seconds, campaign.elapsed, width=60)
            with suppress(OSError):
                self.live.update(Group(bar, Text("\n" + "\n".join(lines))), refresh=True)


@contextmanager
def progress() -> Iterator[Log]:
    if sys.stderr.isatty():
        panel = Panel()
        with panel.live:
            yield panel
    else:
        yield Log()


def _figures(campaign: Campaign) -> list[str]:
    store, now = campaign.store, campaign.store.now()
    reducing = sum(isinstance(task, Reduce) for task in campaign.running)
    clock = f"{show_duration(campaign.elapsed)} of {show_duration(campaign.seconds)}"
    return [
        clock if campaign.elapsed <= campaign.seconds else "finishing",
        f"{counted(now.programs, 'program')} ({campaign.programs / campaign.elapsed:.1f} a second)",
        f"{counted(now.kinds, 'node kind')} in {counted(now.pairs, 'pair')}",
        f"{counted(len(store.with_status('open')), 'finding')}, reducing {reducing} of {len(store.queue())}",
    ]
