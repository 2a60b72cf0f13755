"""Where programs come from, and which features they may use."""

import pickle
import shutil

import pytest
from hypothesis import given, settings

from phasediff.config.sample import Refused, Runs, SameTree, Sample
from phasediff.errors import PhasediffError
from phasediff.fuzz import saved
from phasediff.fuzz.sources import Sources
from phasediff.fuzz.strategies import programs
from phasediff_oracles.milktea.generator import CORE_FEATURES, GENERATOR
from phasediff_oracles.milktea.illformed_catalogue import MISTAKES
from phasediff_oracles.milktea.strategies import programs as milktea_programs

CORPUS = {"a.src": "f(1, 2)\nif x:\n    g('a')\n", "b.src": "loop {\n  y = [3, 4]\n}\n"}


def milktea(project, text="", **options):
    project.write("phasediff.toml", f'language = "milktea"\n{text}')
    return Sources(project.config(), **options)


def sides(reference, candidate):
    declared = {"reference": reference, "candidate": candidate}
    return "".join(f'[{side}]\ncommand = "cc"\nfeatures = {names}\n' for side, names in declared.items())


def test_only_features_that_both_sides_declare_are_generated(project):
    sources = milktea(project, sides(["core", "floats"], ["-structs"]))
    assert sources.allowed == (CORE_FEATURES | {"floats"}) - {"structs"}
    for seed in range(8):
        assert sources.sample(seed, GENERATOR.features, "valid").features <= sources.allowed


def test_a_feature_brings_its_prerequisites_unless_a_side_lacks_them(project):
    def used(sources):
        samples = (sources.sample(seed, frozenset({"spans"}), "valid") for seed in range(10))
        return frozenset().union(*(sample.features for sample in samples))

    assert used(milktea(project)) == {"spans", "arrays"}
    assert "arrays" not in used(milktea(project, sides(["all"], ["-arrays"])))


def test_hazards_are_off_until_asked_for(project):
    hazard = min(GENERATOR.hazards)
    assert milktea(project).allowed == GENERATOR.features
    assert milktea(project, hazards=True).allowed == GENERATOR.features | GENERATOR.hazards
    assert milktea(project, features=["core", hazard]).allowed == CORE_FEATURES | {hazard}
    assert hazard not in milktea(project, f'[fuzz]\nhazards = true\nwithout = ["{hazard}"]').allowed


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (sides(["core"], ["strucs"]), "candidate.features: unknown feature 'strucs'; did you mean 'structs'"),
        ('[fuzz]\nwithout = ["flots"]', "fuzz.without: unknown feature 'flots'"),
        ("[fuzz]\nhazard = true", "fuzz.hazard: unknown key 'hazard'; did you mean 'hazards'"),
        ('[fuzz]\nsources = ["layuot"]', "did you mean 'layout'"),
        ('[fuzz]\nsources = ["mutation"]', "there is no `corpus` to mutate"),
        ('[fuzz]\ncommand = "csmith"', "must pass {seed}"),
        ('[fuzz]\ntimeout = "long"', "fuzz.timeout: must be a number"),
    ],
)
def test_a_wrong_setting_is_named(project, text, complaint):
    with pytest.raises(PhasediffError) as caught:
        milktea(project, text)
    assert complaint in str(caught.value)


@pytest.mark.parametrize(("source", "kind"), [("valid", Runs), ("ill-formed", Refused), ("layout", SameTree)])
def test_a_recipe_gives_back_a_sample_and_each_smaller_one(project, source, kind):
    sources = milktea(project, features=["functions", "while"])
    sample = sources.sample(5, source=source)
    smaller = next(sample.smaller())
    assert isinstance(sample.expected, kind) and isinstance(smaller.expected, kind)
    assert len(smaller.source) < len(sample.source)
    assert sources.rebuild(sample.recipe) == sample == sources.sample(5, source=source)
    assert sources.rebuild(smaller.recipe) == smaller


@pytest.mark.parametrize("recipe", ["", "[", "7", '{"derived": 1}', '{"derived": ["layout", 1, 2, 3]}'])
def test_a_damaged_recipe_gives_nothing(project, recipe):
    assert milktea(project).rebuild(recipe) is None


def test_a_run_begins_by_trying_every_kind_of_mistake(project):
    sources = milktea(project, features=["while"])
    seeds = [seed for seed in range(200) if sources.opening_source(seed)]
    assert {sources.sample(seed).expected.error for seed in seeds} == {mistake.name for mistake in MISTAKES}


def test_any_languages_corpus_is_mutated_even_where_its_files_are_gone(project):
    sources = Sources(project.set_up(CORPUS).config())
    assert sources.names == ("mutation",)
    elsewhere = pickle.dumps(sources)
    shutil.rmtree(project.root / "cases")
    mutants = [pickle.loads(elsewhere).sample(seed) for seed in range(60)]
    assert mutants == [sources.sample(seed) for seed in range(60)]
    assert all(mutant.source != CORPUS[mutant.entry] and not mutant.safe_to_run for mutant in mutants)
    assert len({mutant.source for mutant in mutants}) > 45
    assert any("if x" in mutant.source and "y = " in mutant.source for mutant in mutants)


def test_no_mutant_is_empty(project):
    sources = Sources(project.set_up({"a.src": "a\nb\n"}).config())
    assert all(sources.sample(seed).source.strip() for seed in range(200))


@pytest.mark.parametrize(("args", "body"), [("{seed}", 'echo "n$1"'), ("{seed} {out}", 'echo "n$1" > "$2"')])
def test_an_outside_generator_gets_the_seed(project, args, body):
    project.script("smith", body)
    project.set_up(CORPUS, top=f'[fuzz]\ncommand = "./smith {args}"\nsources = ["command"]')
    assert Sources(project.config()).sample(41).files == {"generated.src": b"n41\n"}


@pytest.mark.parametrize(("body", "complaint"), [("echo no >&2; exit 3", "status 3\nno"), ("", "no program")])
def test_an_outside_generator_that_fails_is_an_error(project, body, complaint):
    project.script("smith", body)
    project.set_up(CORPUS, top='[fuzz]\ncommand = "./smith {seed}"')
    with pytest.raises(PhasediffError, match=complaint):
        Sources(project.config()).sample(1, source="command")


@settings(max_examples=5)
@given(programs("milktea", source="ill-formed", features=["core"]))
def test_the_strategies_serve_a_users_own_test(sample):
    assert isinstance(sample.expected, Refused)
    assert sample.features <= CORE_FEATURES


def test_both_spellings_of_the_strategy_read_features_alike(project, monkeypatch):
    def used(strategy):
        found = set()
        drawing = settings(max_examples=4, derandomize=True, database=None, deadline=None)
        drawing(given(strategy)(lambda sample: found.update(sample.features)))()
        return found

    project.write("phasediff.toml", f'language = "milktea"\n{sides(["while"], ["all"])}')
    monkeypatch.chdir(project.root)
    assert used(programs(project.config())) == used(programs("milktea")) == {"while"}
    assert {"while"} < used(milktea_programs("core")) <= CORE_FEATURES
    assert used(milktea_programs([])) == set()


@pytest.mark.parametrize(
    "expected", [None, Runs(b"\xff\0", 3), Refused("lex", "a tab"), SameTree(b"\r", "x")]
)
def test_a_saved_sample_comes_back_byte_for_byte(tmp_path, expected):
    sample = Sample({"a.mt": b"\xff\r\n", "lib/b.mt": b""}, "a.mt", "test", expected)
    assert saved.save(tmp_path / "x", sample).read_bytes() == b"\xff\r\n"
    assert saved.load(tmp_path / "x") == sample


@pytest.mark.parametrize(("text", "complaint"), [('{"version": 2}', "has format 2"), ("{", "is damaged")])
def test_a_newer_or_damaged_saved_sample_is_refused_by_name(tmp_path, text, complaint):
    (tmp_path / "sample.json").write_text(text)
    with pytest.raises(PhasediffError, match=rf"sample\.json {complaint}"):
        saved.load(tmp_path)
