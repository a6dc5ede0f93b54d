import io
import json

import numpy as np
import polars as pl
import pytest

from tembo_sim.engine.contract.match import Match
from tembo_sim.engine.contract.policy import PolicySpec
from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.core.training_news import on_training
from tembo_sim.engine.jit.compiling import Entry
from tembo_sim.engine.jit.memory import address, aligned_zeros
from tembo_sim.engine.lineup import Lineup
from tembo_sim.games import builtin_game
from tembo_sim.games.tembo.bots.features.move import FEATURE_LIST, LEVELS
from tembo_sim.games.tembo.bots.features.position import INPUTS, OFFER_INPUTS
from tembo_sim.games.tembo.bots.network import UNIT, WEIGHTS, value_position
from tembo_sim.games.tembo.bots.skilled import weigher_with
from tembo_sim.games.tembo.bots.weights import Weights, by_feature, read_weights, shipped_weights, weights_record
from tembo_sim.games.tembo.learning.actor_critic import Schedule, fit
from tembo_sim.games.tembo.learning.curriculum import HELD_OUT_CARDS, HELD_OUT_JOURNEYS, curriculum
from tembo_sim.games.tembo.learning.gradients import buffer_gradients
from tembo_sim.games.tembo.learning.rollout_buffer import BUFFER, FILL_BUFFER
from tests.games.tembo.bots.positions import TEMBO, judged, positions

LAYERS = read_weights(shipped_weights()).layers
RECORD = weights_record(shipped_weights())


def dense(layer, inputs):
    return inputs @ layer[:-1].astype(float) + layer[-1]


def slow_score(inputs, family, features):
    units = np.maximum(dense(LAYERS["position"], inputs), 0)
    sums = dense(LAYERS["to_bias"], units)
    for steps, feature in zip(by_feature(LAYERS["features"])[family], FEATURE_LIST, strict=True):
        level = min(max(int(features[feature.name]) >> feature.shift, feature.lowest), feature.lowest + LEVELS - 1)
        for passed in range(1, level + 1) if level > 0 else range(level, 0):
            sums = sums + steps[passed - feature.lowest]
    return np.maximum(sums, 0) @ dense(LAYERS["to_output"], units) + dense(LAYERS["to_kind"], units)[features["kind"]]


def slow_value(inputs):
    top = np.maximum(dense(LAYERS["value_top"], np.maximum(dense(LAYERS["value"], inputs), 0)), 0)
    raw = top @ LAYERS["value_out"] + LAYERS["value_bias"][0]
    return (1 + raw / np.hypot(1, raw)) / 2


def test_the_compiled_networks_agree_with_plain_numpy():
    value = Entry(value_position, float, WEIGHTS, INPUTS)
    for position in list(positions())[::12]:
        workspace, moves = judged(position)
        inputs, shortlist = np.frombuffer(workspace["inputs"].tobytes(), np.float32), workspace["shortlist"]
        known = inputs.copy()
        known[OFFER_INPUTS] = 0
        expected = [slow_score(known, shortlist["family"][n], shortlist["features"][n]) for n in range(len(moves))]
        assert workspace["scores"][: len(moves)] == pytest.approx(expected, abs=0.25)  # it rounds to 1 / 1024
        assert value(RECORD[0], workspace["inputs"]) == pytest.approx(slow_value(inputs), abs=1e-4)


def test_the_gradient_is_that_of_advantage_times_log_chance():
    match, buffer = Match(TEMBO, TEMBO.setup(support=2)), aligned_zeros(1, BUFFER)[0]
    buffer["weigher"], buffer["all_rules"], buffer["rules_count"] = (
        weigher_with(RECORD)[0],
        address(match.bound_rules),
        1,
    )
    buffer["persistence"], buffer["entropy_bonus"], buffer["games"] = 0.8, 0.01, 32
    FILL_BUFFER(buffer)
    gradients = buffer_gradients(buffer, LAYERS, 2)
    count, options = buffer["decisions"], buffer["options"][: buffer["option_count"]]
    decision = np.searchsorted(buffer["options_end"][:count], np.arange(len(options)), side="right")
    used = options["used"][:, None] >> np.arange(len(FEATURE_LIST)) & 1
    rows = options["rows"]["lanes"][:, : len(FEATURE_LIST)]

    def objective(layers):
        units = np.maximum(dense(layers["position"], buffer["inputs"][:count]), 0)
        bias, output, kind = (dense(layers[name], units)[decision] for name in ("to_bias", "to_output", "to_kind"))
        hidden = np.maximum(bias + np.einsum("of,ofu->ou", used, layers["features"][rows]), 0)
        weight = np.exp((hidden * output).sum(axis=1) + kind[np.arange(len(options)), options["kind"]])
        chance = weight / np.bincount(decision, weight)[decision]
        return buffer["advantage"][:count] @ np.log(chance[buffer["chosen"][:count]]) - 0.01 * chance @ np.log(chance)

    start = {
        name: RECORD[name][0].astype(float) for name in ("position", "to_bias", "to_output", "to_kind", "features")
    }
    start["features"] /= UNIT
    for name, layer in start.items():
        step = 1e-5 * gradients[name] / np.linalg.norm(gradients[name])
        rise = objective(start | {name: layer + step}) - objective(start | {name: layer - step})
        assert rise == pytest.approx(2 * (gradients[name] * step).sum(), rel=0.02), name


def test_a_surprise_averages_nothing():
    match, buffer = Match(TEMBO, TEMBO.setup()), aligned_zeros(1, BUFFER)[0]
    buffer["weigher"], buffer["all_rules"] = weigher_with(RECORD)[0], address(match.bound_rules)
    buffer["rules_count"], buffer["games"], surprises = 1, 128, []
    for first in range(0, 1024, 128):
        buffer["first_game"] = first
        FILL_BUFFER(buffer)
        surprises.append(buffer["surprises"][: buffer["decisions"]].copy())
    surprises = np.concatenate(surprises)
    assert (abs(surprises.mean(axis=0)) < 4 * surprises.std(axis=0) / len(surprises) ** 0.5).all()


def test_a_screen_that_has_forgotten_the_sketches_learns_them_again():
    layers = {name: layer.copy() for name, layer in LAYERS.items()}
    layers["sketches"][:] = 0
    schedule = Schedule((4e-3, 4e-3), (0, 0), (0, 0), thorough_share=1, games_a_batch=8)

    def wins():
        spec = PolicySpec("skilled", {"weights": "a.npz"}, {"weights": Weights(layers, {"ranges": {}}, 2).to_bytes()})
        return Lineup(match, [spec] * 3).play(1, np.arange(100), np.zeros(100, int)).rows["won"].sum()

    match = Match(TEMBO, TEMBO.setup(support=5))
    before = wins()
    fit(layers, 2, [match], schedule, 1000, 1)
    layers |= {name: LAYERS[name] for name in LAYERS if "screen" not in name and name != "sketches"}
    assert before < 10 < 50 < wins()


def test_held_out_journeys_and_cards_are_never_trained_on():
    published, setups = TEMBO.default_components(), curriculum(TEMBO, 1)
    maps = {setup.components.journeys[setup.settings.journey].map for setup in setups}
    faces = {card.face for setup in setups for card in setup.components.cards}
    assert len(maps) > 15
    assert not maps & {published.journeys[name].map for name in HELD_OUT_JOURNEYS}
    assert not faces & {card.face for card in published.cards if card.id in HELD_OUT_CARDS}


def test_train_writes_a_file_that_an_experiment_plays(command, tmp_path):
    experiment = tmp_path / "dear.yaml"
    experiment.write_text("game: tembo\ngames: 40\nsettings: {double_cost: 11, matriarch_cards_1: 5}\n")
    finished = command("train", experiment, "--games", 1800)
    assert (finished.status, "1,800 games" in finished.err) == (0, True)
    assert "is kept" not in finished.err
    assert command("train", experiment).status == 2  # it would overwrite the file

    assert (
        "not trained with double_cost" in command("run", experiment, "--out", tmp_path / "shipped", "--no-report").err
    )
    experiment.write_text(experiment.read_text() + "policy: dear.npz\n")
    finished = command("run", experiment, "--out", tmp_path / "refitted", "--no-report")
    assert (finished.status, "not trained" in finished.err) == (0, False)
    assert pl.read_parquet(tmp_path / "refitted/games")["won"].len() == 40
    assert (read_weights((tmp_path / "dear.npz").read_bytes()).layers["position"] != LAYERS["position"]).any()


def test_training_does_not_depend_on_the_number_of_workers():
    game = builtin_game("tembo-campaign")

    def trained(jobs):
        with on_training(lambda _: None, jobs):
            return read_weights(game.trainer.train([game.setup(matriarch_cost=9)], 1700, 1)).layers

    one, three = trained(1), trained(3)
    assert all((one[layer] == three[layer]).all() for layer in one)
    assert (one["position"] != LAYERS["position"]).any()


def test_refitting_the_first_version_keeps_its_shape():
    refitted = read_weights(TEMBO.trainer.train([TEMBO.setup()], 1700, 1, shipped_weights(1)))
    assert refitted.version == 1
    assert (refitted.layers["position"] != read_weights(shipped_weights(1)).layers["position"]).any()
    assert not refitted.layers["sketches"].any()


def test_a_game_without_a_learned_policy_says_so(command, tmp_path):
    (tmp_path / "hunt.yaml").write_text("game: tembisa-hunt\n")
    finished = command("train", tmp_path / "hunt.yaml")
    assert (finished.status, "nothing to train" in finished.err) == (2, True)


def saved(save, **arrays):
    file = io.BytesIO()
    save(file, **arrays)
    return file.getvalue()


@pytest.mark.parametrize(
    "content",
    [b"", b"weights", shipped_weights()[:5000], saved(np.savez, other=np.zeros(3)), saved(np.save, arr=np.zeros(3))],
    ids=["empty", "text", "cut short", "other arrays", "one array"],
)
def test_a_file_that_is_not_weights_is_refused(content):
    with pytest.raises(InputError, match="damaged"):
        read_weights(content)


def with_one_bad_key(value, depth=3):
    """Copies of a mapping, each with one key missing or holding the wrong kind of thing."""
    for key in list(value)[:6] if isinstance(value, dict) and depth else ():
        yield {name: item for name, item in value.items() if name != key}
        yield from (value | {key: bad} for bad in (None, "x", [[]], *with_one_bad_key(value[key], depth - 1)))


def test_weights_with_one_bad_key_are_read_or_refused_with_a_message():
    arrays, refused = dict(np.load(io.BytesIO(shipped_weights()))), 0
    for about in with_one_bad_key(json.loads(arrays["about"].tobytes())):
        try:
            read_weights(saved(np.savez, **arrays | {"about": np.frombuffer(json.dumps(about).encode(), np.uint8)}))
        except InputError:
            refused += 1
    assert refused > 10
