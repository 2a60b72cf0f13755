"""No stage is made of old objects. The compiler is a shell script in two parts, and compiling copies one."""

import pytest

from phasediff.bootstrap.procedure import Bootstrap, BootstrapSteps
from phasediff.bootstrap.recipe import read_recipe
from phasediff.bootstrap.workshop import Workshop
from phasediff.errors import PhasediffError

MAIN = "#!/bin/sh\n"
UTIL = 'cat "$@"\n'
MAKEFILE = """\
all: main.o util.o runtime.a
\tcat main.o util.o >"$(OUT)" && chmod +x "$(OUT)"
main.o: FORCE
runtime.a:
\ttouch $@
%.o: %.sh
\t"$(COMPILER)" $< >$@
FORCE:
"""
MAKE = "make COMPILER={compiler} OUT={out}"
SCRIPT = "sh steps {compiler} {out}"
LINK = '\n"$1" main.sh | cat - "$object" >"$2" && chmod +x "$2"'
UNLESS_THERE = '\n[ -e "$object" ] || "$1" util.sh >"$object"' + LINK


def bootstrap(project, build, files, stage0=UTIL):
    project.script("stage0", stage0)
    for name, text in {"main.sh": MAIN, "util.sh": UTIL, "Makefile": MAKEFILE, **files}.items():
        if not (project.root / name).exists():
            project.write(name, text)
    table = f"[bootstrap]\nsource = 'main.sh'\nstage0 = './stage0'\nbuild = '{build}'\n"
    project.write("phasediff.toml", f"phases.p.args = '{{file}}'\n{table}")
    config = project.config()
    procedure = Bootstrap(Workshop(config, read_recipe(config)), BootstrapSteps(), print)
    failure = procedure.run()
    assert not any("copy" in warning for warning in procedure.warnings)
    return failure


@pytest.mark.parametrize(
    ("build", "files"),
    [
        (MAKE, {}),
        (MAKE, {"util.o": UTIL}),
        (SCRIPT, {"steps": "object=util.o" + UNLESS_THERE, "util.o": UTIL}),
        (SCRIPT, {"steps": "object=\"$CACHE/$(cksum <util.sh | tr -d ' ')\"" + UNLESS_THERE}),
    ],
    ids=["left by stage 0", "left by the user", "kept while it exists", "cached by content elsewhere"],
)
def test_one_old_object_among_new_ones_is_refused_every_time(project, tmp_path, monkeypatch, build, files):
    monkeypatch.setenv("CACHE", str(tmp_path))
    for _ in range(2):
        with pytest.raises(PhasediffError, match=r"stage [12] reused older objects.*`util\.sh`"):
            bootstrap(project, build, files)
    assert not (project.root / "build/stage2/compiler").exists()
    for name, text in {"main.sh": MAIN, "util.sh": UTIL, **files}.items():
        assert (project.root / name).read_text() == text


@pytest.mark.parametrize("place", ['$(dirname "$1")', "$HOME"])
def test_a_cache_inside_the_compiler_is_refused(project, tmp_path, monkeypatch, place):
    monkeypatch.setenv("HOME", str(tmp_path))
    compiler = f"""kept="{place}/.objects/$(cksum <"$1" | tr -d ' ')"
[ -e "$kept" ] || {{ mkdir -p "${{kept%/*}}"; cat "$1" >"$kept"; }}
install "$kept" "$2"
"""
    with pytest.raises(PhasediffError, match=r"stage 3 reused older objects: it wrote 0 files under"):
        bootstrap(project, "{file} {out}", {"main.sh": MAIN + compiler}, 'install "$1" "$2"')


def test_a_build_that_never_runs_the_compiler_is_refused(project):
    with pytest.raises(PhasediffError, match="never ran stage 0"):
        bootstrap(project, SCRIPT, {"steps": 'install stage0 "$2"'})


@pytest.mark.parametrize(
    ("build", "files"),
    [
        ("make -B COMPILER={compiler} OUT={out}", {"util.o": "old"}),
        (MAKE, {"Makefile": MAKEFILE + "empty :=\nutil.o: $(subst $(empty) ,\\ ,$(COMPILER))\n"}),
        (
            SCRIPT,
            {
                "steps": 'object="$TMPDIR/util.o"; cd "../${PWD##*/}" && ls "${1%/*}/.." || exit'
                + UNLESS_THERE
            },
        ),
    ],
    ids=["forced", "objects depend on the compiler", "objects in TMPDIR"],
)
def test_a_build_from_scratch_passes_every_time(project, build, files):
    for _ in range(2):
        assert bootstrap(project, build, files) is None
