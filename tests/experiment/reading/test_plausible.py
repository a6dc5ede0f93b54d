"""The plausible tables that a policy carries."""

import pytest

import tembo_sim
from tembo_sim.engine.core.errors import InputError
from tembo_sim.experiment.plan.fingerprints import policy_fingerprints
from tembo_sim.experiment.reading import build_experiment, read_policy
from tests.engine.contract.test_scoring_policy import GAME

TABLES = [{"timid": 0.5, "mistakes": 0.1}, {"forgets_risk": 0.25}]
FITTED = "name: careful\ntimid: 0.2\nplausible:\n  - {Timid: 50%, mistakes: 0.1}\n  - "


def read(tmp_path, last="{forgets risk: 0.25}", **more):
    (tmp_path / "fit.yaml").write_text(FITTED + last)
    return read_policy(GAME, {"name": "fit.yaml", **more}, tmp_path)[0]


def test_the_tables_are_no_part_of_what_plays(tmp_path):
    spec, (plain,) = read(tmp_path), read_policy(GAME, {"name": "careful", "timid": 0.2})
    assert spec.plausible == TABLES
    assert spec.label == plain.label == "careful(timid=0.2)"
    assert policy_fingerprints(GAME, [spec]) == policy_fingerprints(GAME, [plain])


def test_a_dial_that_is_set_afterwards_holds_for_every_table(tmp_path):
    assert read(tmp_path, timid=1).plausible == [{"mistakes": 0.1}, {"forgets_risk": 0.25}]
    assert read(tmp_path, plausible=[]).plausible == []


@pytest.mark.parametrize(
    ("last", "problem"),
    [
        ("{timid: 2}", "line 5: .*timid must be from 0 to 1"),
        ("{timid: }", "line 5: .*timid must be"),
        ("{timmid: 1}", "line 5: unknown dial 'timmid'"),
        ("{never: gamble}", "line 5: unknown dial 'never'"),
        ("0.3", "line 5: a plausible table"),
        ("{}" + "\n  - {}" * 49, "51 plausible tables, and the limit is 50"),
    ],
)
def test_a_bad_table_is_refused_at_its_line(tmp_path, last, problem):
    with pytest.raises(InputError, match=problem):
        read(tmp_path, last)


def test_the_tables_are_stored_with_a_run_and_cannot_be_swept(tmp_path):
    tables = [{"imprecision": 0.5}, {"mistakes": 0.1}]
    document = {"game": "tembisa-farms", "games": 2, "policy": {"name": "raider", "plausible": tables}}
    tembo_sim.run(document, tmp_path / "run", progress=False)
    assert tembo_sim.load(tmp_path / "run").experiment.cells[0].policies[0].plausible == tables
    with pytest.raises(InputError, match="cannot be swept"):
        build_experiment(document | {"sweep": {"plausible": tables}})
