from pathlib import Path

import pytest
from projects import PHASES

from phasediff.bootstrap.recipe import read_recipe
from phasediff.config.corpus import find_programs
from phasediff.config.load import Flags, load_config
from phasediff.errors import PhasediffError
from phasediff.trial.settings import read_fuzz_settings

MILK_TEA = 'language = "milktea"\n'


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (MILK_TEA + 'corpos = ["a"]', "corpos: unknown key 'corpos'; did you mean 'corpus'?"),
        ('language = "milktee"', "did you mean 'milktea'?"),
        (
            MILK_TEA + '[reference]\ncomand = "a"',
            "reference.comand: unknown key 'comand'; did you mean 'command'?",
        ),
        (MILK_TEA + "[reference]\nwarm = true", "reference.command: is missing"),
        (MILK_TEA + '[reference]\ncommand = "a \'b"', "cannot be split into words"),
        (MILK_TEA + "[phases.prase]\nwarnings = false", "did you mean 'parse'?"),
        (MILK_TEA + '[candidate.phases.lexx]\nargs = "{file}"', "did you mean 'lex'?"),
        (
            MILK_TEA + '[phases.lex]\nformat = "sexp"',
            "phases.lex.format: unknown value 'sexp'; did you mean 'sexpr'?",
        ),
        (MILK_TEA + '[phases.lex]\nargs = "{fille}"', "did you mean 'file'?"),
        (MILK_TEA + '[phases.lex]\nargs = "lex"', "must pass {file}"),
        (MILK_TEA + '[phases.lex]\nnormalise = [{pattern = "("}]', "is not a regular expression"),
        (MILK_TEA + '[phases.lex]\nnormalise = [{pattern = "a", replace = "\\\\2"}]', "normalise[0].replace"),
        (MILK_TEA + '[phases.lex]\nnormalise = [{pattern = "(?<={dir})/"}]', "normalise[0].pattern"),
        (MILK_TEA + 'timeout = "60"', "timeout: must be a number, not '60'"),
        (MILK_TEA + "timeout = true", "timeout: must be a number"),
        (MILK_TEA + "timeout = nan", "timeout: must be between"),
        (MILK_TEA + "timeout = 0", "timeout: must be between"),
        (MILK_TEA + "corpus = [1]", "corpus: must be a list of strings"),
        (MILK_TEA + 'roots = ["nowhere"]', "nowhere is not a directory"),
        (MILK_TEA + 'skip = [{files = ["a"], phases = ["rnu"]}]', "did you mean 'run'?"),
        ("language = milktea", "is not valid TOML"),
        ("", "no phases"),
        (MILK_TEA.encode("utf-16"), "is not UTF-8"),
    ],
)
def test_a_mistake_is_named(project, text, complaint):
    project.write("phasediff.toml", text)
    with pytest.raises(PhasediffError) as raised:
        project.config()
    assert complaint in str(raised.value)


def test_each_message_stays_as_released(project):
    """mistakes.txt holds wrong files, with "; " between their lines, and what release 0.1.0 said of each."""

    def parts(message):
        complaint, _, valid = message.partition(" Valid: ")
        return complaint, set(valid.split(", "))

    lines = Path(__file__).with_name("mistakes.txt").read_text().splitlines()
    assert len(lines) > 200
    for text, message in zip(lines[::2], lines[1::2], strict=True):
        project.write("phasediff.toml", text.replace("; ", "\n"))
        with pytest.raises(PhasediffError) as raised:
            read_fuzz_settings(project.config())
            read_recipe(project.config())
        complaint, valid = parts(str(raised.value).replace(str(project.root), "<project>"))
        released, valid_then = parts(message.strip())
        assert complaint == released, text
        assert valid >= valid_then, text


def test_a_file_saved_on_windows_reads_like_a_clean_one(project):
    path = project.set_up({"a.src": "(a)"}).root / "phasediff.toml"
    clean = project.config()
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    saved = project.config()
    assert (saved.phases, saved.corpus, saved.reference) == (clean.phases, clean.corpus, clean.reference)


def test_pyproject_is_found_from_below(project):
    project.write("pyproject.toml", f"[tool.phasediff]\n{MILK_TEA}")
    below = project.write("a/pyproject.toml", "[tool.other]").parent
    assert load_config(Flags(), below).project == project.root


def test_phases_run_in_the_order_written_and_a_side_may_differ(project):
    phases = f'[phases.scan]\nargs = "{{file}}"{PHASES}[candidate.phases.parse]\nargs = "-p {{file}}"'
    config = project.set_up({}, phases=phases).config()
    assert [phase.name for phase in config.phases] == ["scan", "parse"]
    assert config.reference.call(config.phase("parse")).args == ("parse", "{file}")
    assert config.candidate.call(config.phase("parse")).args == ("-p", "{file}")


def test_a_compiler_named_by_a_flag_is_not_built_or_cached_as_the_configured_one(project):
    project.write(
        "phasediff.toml", MILK_TEA + '[candidate]\ncommand = "a"\nbuild = "make"\nsources = ["src"]'
    )
    candidate = project.config(candidate="other 'b c'").candidate
    assert (candidate.command, candidate.build, candidate.sources) == (("other", "b c"), None, None)


def test_the_corpus_takes_globs_directories_and_exclusions(project):
    for name in ("a.mt", "lib/b.mt", "lib/old/c.mt", "lib/notes.txt", "lib/.hidden/d.mt"):
        project.write(name, "")
    project.write("phasediff.toml", MILK_TEA + 'corpus = ["*.mt", "lib"]\nexclude = ["**/old"]')
    assert [program.name for program in find_programs(project.config())] == ["a.mt", "lib/b.mt"]


def test_one_pattern_that_matches_nothing_is_an_error(project):
    project.write("a.mt", "")
    project.write("phasediff.toml", MILK_TEA + 'corpus = ["*.mt", "exmaples/*.mt"]')
    with pytest.raises(PhasediffError, match="exmaples"):
        find_programs(project.config())
