"""A number or a switch means the same in an experiment's settings, in its components and in a table of them."""

import pytest

from tembo_sim.engine.core import spelling
from tembo_sim.engine.core.errors import InputError
from tembo_sim.experiment.reading import read_experiment

# For each kind of value: where it stands in an experiment, then a component that has one, and its field.
NUMBER = ("games: {}", "cards", "id", {"deck": "I", "face": "ooo/ooo/ooo", "footprint": "slash"})
SWITCH = ("settings:\n  events: {}", "scenarios", "events", {"name": "A"})


@pytest.fixture(params=["experiment", "components", "table"])
def read(request, tmp_path):
    """Reads a value as it is typed in one kind of file."""

    def read(kind, typed):
        text, section, field, others = kind
        fields = others | {field: typed}
        if request.param == "experiment":
            text = text.format(typed)
        elif request.param == "components":
            text = f"components:\n  {section}:\n    add:" + "".join(f"\n      {k}: {v}" for k, v in fields.items())
        else:
            (tmp_path / "t.csv").write_text(f"{';'.join(fields)}\n{';'.join(fields.values())}\n", encoding="utf-8")
            text = f"components:\n  {section}: {{add: t.csv}}"
        (tmp_path / "e.yaml").write_text(f"game: tembo\n{text}\n", encoding="utf-8")
        experiment = read_experiment(tmp_path / "e.yaml")
        setup = experiment.cells[0].setup
        if request.param == "experiment":
            return experiment.games if kind is NUMBER else setup.settings.events
        return setup.components.cards[-1].id if kind is NUMBER else setup.components.scenarios["A"].events

    return read


@pytest.mark.parametrize(
    ("kind", "typed", "value"),
    [
        *((NUMBER, typed, 2000) for typed in ("2000", "2,000", "2 000", "2_000", "2'000", "2\u202f000", "02,000")),
        *((NUMBER, typed, 2000) for typed in ("2e3", "2.0E+003", "2000.0", "2000,0", "2.000,00", "2,000.0", "+2000")),
        *((SWITCH, typed, True) for typed in ("true", "TRUE", "Yes", "y", "on", "1", "1.0")),
        *((SWITCH, typed, False) for typed in ("false", "No", "N", "off", "0", "0,0")),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_read(read, kind, typed, value):
    assert read(kind, typed) == value


@pytest.mark.parametrize(
    ("kind", "typed", "cause"),
    [
        *((NUMBER, typed, "either thousands or decimals") for typed in ("2.000", "10.000", "2.500")),
        *((NUMBER, typed, "must be a whole number") for typed in ("2.5", "2,5", "true", "0x10", "1:30", "20 00")),
        *((SWITCH, typed, "must be true or false") for typed in ("2", "maybe")),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_refused(read, kind, typed, cause):
    with pytest.raises(InputError, match=rf"(?i)(line|row) \d: .*{cause}.*, not '{typed}'"):
        read(kind, typed)


@pytest.mark.parametrize(
    ("word", "known", "found"),
    [
        ("Start Energy", ["start_energy"], "start_energy"),
        ("startenergy", ["start_energy"], "start_energy"),
        ("fire-ball", ["Fire ball", "Fireball"], "Fire ball"),
        ("FIREBALL", ["Fire ball", "Fireball"], "Fireball"),
        ("easy", ["Easy", "EASY"], None),
        ("1-2", ["12"], None),
        ("-1", ["1"], None),
    ],
)
def test_a_name_is_matched_by_its_closest_spelling_and_never_in_doubt(word, known, found):
    assert spelling.match(word, known) == found
