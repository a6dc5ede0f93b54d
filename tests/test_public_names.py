"""What is public is promised for ever: nothing becomes so without its place in the manual, and nothing goes."""

import inspect
import re
from pathlib import Path

import pytest

import tembo_sim
from tembo_sim import analysis, gamekit, policykit, report
from tembo_sim.experiment.reading.experiments import KEYS
from tests.experiment.toys import TOY
from tests.public_surface import DOCS, code_in, commands, members, surface, tables, words_in

RELEASES = sorted((Path(__file__).parent / "data" / "public-surface").glob("*.txt"))
FUNCTIONS = {
    name: (page, getattr(module, name))
    for module, page in ((tembo_sim, "running.md"), (analysis, "questions.md"), (report, "report.md"))
    for name in module.__all__
    if inspect.isfunction(getattr(module, name)) and not name.startswith("describe_")
}


def sections(*pages):
    texts = (path.read_text(encoding="utf-8") for path in [DOCS / page for page in pages] or DOCS.glob("*.md"))
    return [section for text in texts for section in re.split(r"(?m)^(?=##+ )", text)]


def names(text, pattern):
    return any(re.match(pattern, span) for span in code_in(text))


def documented_with(subject, siblings, found):
    """The words set as code in the sections that name the subject, but for the table rows of its siblings."""

    def is_a_sibling_s(line):
        return line.startswith("|") and names(line.split("|")[1], siblings) and not names(line.split("|")[1], subject)

    kept = ("\n".join(line for line in section.splitlines() if not is_a_sibling_s(line)) for section in found)
    return words_in(span for section in kept if names(section, subject) for span in code_in(section))


def documented_with_function(name):
    page = FUNCTIONS[name][0]
    called = rf"{name}\(" if name in tables() else rf"{name}(\(|$)"
    return documented_with(called, rf"({'|'.join(FUNCTIONS)})(\(|$)", sections(page))


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.stem)
def test_all_that_a_release_offered_is_still_offered(release):
    promised = set(release.read_text(encoding="utf-8").splitlines())
    assert "tembo_sim.simulate" in promised
    assert sorted(promised - surface()) == []


@pytest.mark.parametrize("name", commands())
def test_a_command_s_options_are_documented_with_it(name):
    options = [(p.secondary_opts or p.opts)[0] for p in commands()[name].params if p.param_type_name == "option"]
    found = documented_with(rf"(tembo-sim {name}\b|{name} [-A-Z])", "tembo-sim ", sections())
    if "--chart" in options:
        (shared,) = (section for section in sections("questions.md") if re.search(r"(?m)^\| `--table", section))
        found |= words_in(code_in(shared))
    assert {name, *options} - found == set()


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_function_s_arguments_and_columns_are_documented_with_it(name):
    arguments = inspect.signature(FUNCTIONS[name][1]).parameters.values()
    wanted = {name, *(each.name for each in arguments if each.kind is not each.VAR_KEYWORD)}
    wanted |= {re.sub("^(shift_|share_).*", r"\1", column) for column in tables().get(name, ())}
    if name == "robust_compare":  # its row refers to the columns of `compare`
        wanted -= documented_with_function("compare") - {name, *(each.name for each in arguments)}
    assert wanted - documented_with_function(name) == set()


def test_each_question_has_its_finding_in_words():
    questions = {name for name in tables() if name in analysis.__all__}
    assert {name for name in analysis.__all__ if name.startswith("describe_")} == {f"describe_{q}" for q in questions}


@pytest.mark.parametrize(
    ("kind", "page"),
    [(tembo_sim.Batch, "own-policies.md"), (tembo_sim.Results, "results.md"), (report.Chart, "report.md")],
)
def test_a_class_s_members_are_documented_with_it(kind, page):
    methods = filter(inspect.isfunction, (getattr(kind, name, None) for name in members(kind)))
    arguments = {name for method in methods for name in inspect.signature(method).parameters} - {"self"}
    found = words_in(
        span for text in sections(page) if names(text, rf"(tembo_sim\.)?{kind.__name__}$") for span in code_in(text)
    )
    assert {*members(kind), *arguments} - found == set()


@pytest.mark.parametrize(
    ("module", "pages"),
    [
        (tembo_sim, ["running.md", "own-policies.md"]),
        (analysis, ["questions.md"]),
        (report, ["report.md"]),
        (policykit, ["own-policies.md"]),
        (gamekit, ["adding-a-game.md", "game-contract.md"]),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_a_module_s_names_are_documented_on_its_page(module, pages):
    found = words_in(span for text in sections(*pages) for span in code_in(text))
    assert {name for name in module.__all__ if not name.startswith("describe_")} - found == set()


def test_each_key_of_an_experiment_has_a_row_in_the_manual():
    rows = re.findall(r"(?m)^\| `(\w+)` \|", "".join(sections("experiments.md")))
    assert set(KEYS) - set(rows) == set()


def test_the_package_shows_its_public_names_and_modules_and_no_others():
    assert set(dir(tembo_sim)) == {*tembo_sim.__all__, "analysis", "gamekit", "policykit", "report"}
    assert not hasattr(tembo_sim, "simulte")


def test_simulate_takes_the_same_keys_as_a_batch(tmp_path):
    (tmp_path / "easy.yaml").write_text("settings: {goal: 0, rounds: 3}")
    games = tembo_sim.simulate(TOY, 20, use=tmp_path / "easy.yaml", pin={"deal": 3}, jobs=1)
    assert games.select("won", "turns").unique().rows() == [(True, 3)]
    assert games["points"].n_unique() == 1
