"""What xdist's controller tells each worker, which may run in a copy of the project at another path."""

from __future__ import annotations

import json
import os
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from phasediff.config.settings import Config

_KEY = "phasediff"


@dataclass(frozen=True)
class Briefing:
    run_id: str
    phases: list[str]
    timings: dict[str, float]  # every worker must order its items alike
    project_from_root: str  # and name them alike
    start: str  # where pytest was started, from where the worker starts
    file_from_start: str | None  # the configuration


def brief(node: Any, config: Config, timings: dict[str, float]) -> None:
    here = node.config.invocation_params.dir.resolve()
    # `--rsyncdir` copies a directory, under its own name, into the one in which a remote worker starts.
    is_remote = node.gateway.spec.chdir or not node.gateway.spec.popen
    copied = [root for root in node.nodemanager.roots if is_remote and here.is_relative_to(root)]
    message = Briefing(
        config.run_id,
        [phase.name for phase in config.phases],
        timings,
        os.path.relpath(config.project, node.config.rootpath),
        str(here.relative_to(copied[0].parent)) if copied else ".",
        os.path.relpath(config.project.resolve() / config.file.name, here) if config.file else None,
    )
    node.workerinput[_KEY] = json.dumps(asdict(message))


def briefing(config: pytest.Config) -> Briefing | None:
    """None in the controller, and in a worker whose controller is in no project."""
    text = getattr(config, "workerinput", {}).get(_KEY)
    return Briefing(**json.loads(text)) if text else None


def starting_directory(config: pytest.Config) -> Path:
    """Where pytest was started or, for a worker elsewhere, its own copy of that directory."""
    told = briefing(config)
    return config.invocation_params.dir / (told.start if told else ".")
