"""The environment that compilers and programs get. All of it is part of the cache key."""

import os
import re
import sys
from collections.abc import Mapping
from pathlib import Path

_LOCALE = "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"
_FIXED = {
    "LANG": _LOCALE,
    "LC_ALL": _LOCALE,
    "TZ": "UTC",
    "TERM": "dumb",
    "NO_COLOR": "1",
    "PYTHONDONTWRITEBYTECODE": "1",
}
# What changes from one test, shell, terminal or CI job to the next, and what asks for colour.
_NOISE = re.compile(
    r"""_ | SHLVL | (OLD)?PWD | TMPDIR | COLUMNS | LINES | LANGUAGE | LC_.* | PS[1-4] | PROMPT.* | HIST.*
    | PYTEST_.* | COV_CORE_.* | COVERAGE_.* | HYPOTHESIS_.* | DASK_.* | MAKE.* | MFLAGS
    | (FORCE_|PY_)?COLORS? | CLICOLOR.* | COLOR(TERM|FGBG) | (GCC|LS)_COLORS | TERM_.* | TERMINFO.*
    | SSH_.* | GPG_TTY | TMUX.* | STY | WINDOW(ID)? | (WAYLAND_)?DISPLAY | XAUTHORITY | DBUS_.*
    | XDG_(SESSION|SEAT|VTNR|ACTIVATION).* | (ITERM|KITTY|WEZTERM|ALACRITTY|KONSOLE|GNOME|VSCODE|WT|XPC)_.*
    | (STARSHIP|ATUIN|DIRENV|ZELLIJ|SYSTEMD)_.* | SECURITYSESSIONID | INVOCATION_ID | JOURNAL_STREAM
    | HOSTNAME | (GITHUB|RUNNER|ACTIONS|CI|GITLAB|BUILDKITE|CIRCLE)_.*""",
    re.VERBOSE,
)
_SEARCH_PATH = re.compile(
    r"RUBYLIB|PERL5LIB|\w+_MODULE_ROOT|(PYTHON|NODE_|GEM_|CLASS|C|C_INCLUDE_|\w*LIBRARY_)?PATH"
)


def fixed_environment(extra: Mapping[str, str] | None = None, base: Path | None = None) -> dict[str, str]:
    """The user's variables less the noise, a fixed locale and no colour, then `extra`.

    Calls run in a scratch directory, so search paths are made absolute; those in `extra` start at `base`.
    """
    here = Path.cwd()
    inherited = {name: value for name, value in os.environ.items() if not _NOISE.fullmatch(name)}
    return {**_anchored(inherited, here), **_FIXED, **_anchored(extra or {}, base or here)}


def _anchored(variables: Mapping[str, str], base: Path) -> dict[str, str]:
    anchored = dict(variables)
    for name, value in variables.items():
        if _SEARCH_PATH.fullmatch(name):
            entries = value.split(os.pathsep)
            anchored[name] = os.pathsep.join(entry and str(base / entry) for entry in entries)
        elif name in ("CC", "BUNDLE_GEMFILE") and os.path.isfile(base / value):
            anchored[name] = str(base / value)
    return anchored
