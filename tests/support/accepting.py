"""Outcomes taken through the real comparison, `accept`, the ledger's text and back."""

from dataclasses import replace
from pathlib import Path

from phasediff.compare.judge import judge
from phasediff.config.comparison import Comparison
from phasediff.config.language import Language
from phasediff.config.load import Flags, load_config
from phasediff.config.settings import Call, Phase
from phasediff.model import Outcome, Program, Status
from phasediff.suite.ledger import Ledger
from phasediff.suite.ledger.accept import Request, updated
from phasediff.suite.ledger.file import parse, render

CONFIG = replace(load_config(Flags(language="milktea"), Path("/")), language=Language())


def printed(text, code=0, errors=""):
    return Outcome(Status.OK, code, text.encode(), errors.encode())


def refused(text):
    return Outcome(Status.REJECTED, 1, b"", text.encode())


def crashed(text, output=""):
    return Outcome(Status.CRASHED, 1, output.encode(), text.encode(), detail="KeyError in lower")


def compared(form, reference, candidate, program=Path(__file__), **comparison):
    """A string stands for a compiler that succeeds and prints it."""
    phase = Phase("parse", Call(()), form, comparison=Comparison(**comparison), stderr=True)
    sides = (printed(side) if isinstance(side, str) else side for side in (reference, candidate))
    places = (("<project>", str(program.parent)),)
    outcomes = [replace(side, places=places, executed=form == "run") for side in sides]
    return judge(CONFIG, Program(program, "a.src"), phase, *outcomes)


def accepting(*results, onto=""):
    return render(updated(parse(onto, "ledger"), results, (), Request()))


def ledger_in(text):
    return Ledger(parse(text, "ledger"))
