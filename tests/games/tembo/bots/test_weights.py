"""Weights files are read by their features' names, and a released feature keeps its meaning."""

import io
import json
import zlib
from pathlib import Path

import numpy as np
import pytest

from tembo_sim import InputError
from tembo_sim.games.tembo.bots.features.sketch import LANES_BY_FAMILY
from tembo_sim.games.tembo.bots.weights import MOVE_FEATURES, POSITION_INPUTS, by_feature, read_weights, shipped_weights
from tests.games.tembo.bots.positions import TEMBO, VARIED, judged, positions

DATA = Path(__file__).parents[3] / "data"
SHIPPED = read_weights(shipped_weights())
# Many inputs are 0 under the published rules.
ODD_RULES = {"matriarch_cost": 1, "double_cost": 3, "hand_size": 4, "all_gain": 3, "green_energy": 3, "lion_toll": 2}
ODD_RULES |= {"chase_on_standing": False, "caught_on_entry": False}
ODD_RULES |= {"players": 4, "table_talk": False, "events": True, "support": 5}
EXPANSION = {
    "house_rules": [
        {"effect": ["landmarks_needed = 5", "lion_speed = 2"]},
        {"when": "landmark", "effect": ["rest 1", "calm"]},
    ],
    "special_cards": {"drought": {"decks": ["II"], "rules": [{"effect": "lose_energy 1"}]}},
    "predators": {"hyena": {"start": "destination"}},
    "pieces": {"calf": {"rules": [{"when": "taken", "effect": "lose_game"}]}},
}


def edited(edit=lambda about: None, features=slice(None), inputs=slice(None)):
    """The shipped weights as today's file, with only these features and inputs, in this order."""
    arrays = dict(np.load(io.BytesIO(SHIPPED.to_bytes())))
    about = json.loads(arrays.pop("about").tobytes())
    about["move_features"] = dict(list(about["move_features"].items())[features])
    about["position_inputs"] = dict(list(about["position_inputs"].items())[inputs])
    arrays["facts"] = by_feature(arrays["facts"])[:, features].reshape(-1, arrays["facts"].shape[1])
    for name in ("position", "value"):
        arrays[name] = np.vstack([arrays[name][:-1][inputs], arrays[name][-1:]])
    edit(about)
    np.savez(file := io.BytesIO(), about=np.frombuffer(json.dumps(about).encode(), np.uint8), **arrays)
    return file.getvalue()


def test_features_in_another_order_read_the_same():
    layers = read_weights(edited(features=slice(None, None, -1), inputs=slice(None, None, -1))).layers
    assert all(np.array_equal(layers[name], layer) for name, layer in SHIPPED.layers.items())


def test_a_feature_that_the_file_lacks_has_no_weight():
    layers = read_weights(edited(features=slice(1, None), inputs=slice(1, None))).layers
    expected = {name: layer.copy() for name, layer in SHIPPED.layers.items()}
    expected["position"][0] = expected["value"][0] = by_feature(expected["features"])[:, 0] = 0
    assert all(np.array_equal(layers[name], layer) for name, layer in expected.items())


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda about: about["move_features"]["detour"].update(shift=1), "move feature 'detour' on the scale"),
        (lambda about: about["position_inputs"].update(energy=2), "position input 'energy' on the scale"),
        (lambda about: about["move_features"].update(luck={}), "'luck', which this tembo-sim lacks: upgrade"),
        (lambda about: about["move_features"].pop("kind"), "damaged"),
        (lambda about: about.pop("position_inputs"), "damaged at 'position_inputs'"),
        (lambda about: about.update(training={}), "damaged at 'training.ranges'"),
        (lambda about: about["training"]["ranges"].update(players=3), "damaged at 'training.ranges.players'"),
        (lambda about: about.update(version="new"), "damaged at 'version'"),
        (lambda about: about.update(format=99), "newer tembo-sim"),
    ],
)
def test_a_file_that_would_be_misread_is_refused(edit, message):
    with pytest.raises(InputError, match=message):
        read_weights(edited(edit))


def checksums(found):
    return {name: zlib.crc32(repr((scale, values.tolist())).encode()) for name, (scale, values) in found.items()}


def input_checksums(inputs):
    thousandths = np.rint(1000 * np.array([np.frombuffer(each, np.float32) for each in inputs], float)).astype(int).T
    pairs = zip(POSITION_INPUTS.items(), thousandths, strict=True)
    return checksums({f"position {name}": (scale, values) for (name, scale), values in pairs})


def feature_checksums():
    """By name: a checksum of each feature's scale and of its values in fixed games."""
    moves, inputs = [], []
    for position in positions(3, [*VARIED, ODD_RULES]):
        workspace, listed = judged(position, version=1)
        moves.append(workspace["shortlist"]["features"][: len(listed)].copy())
        inputs.append(workspace["inputs"].tobytes())
    moves = np.concatenate(moves)
    found = checksums({f"move {name}": (scale, moves[name]) for name, scale in MOVE_FEATURES.items()})
    return found | input_checksums(inputs) | second_version_checksums()


def second_version_checksums():
    """The sketches, and the inputs that it added, most of which are 0 without an expansion."""
    expansion = TEMBO.editor.edited(TEMBO.default_components(), EXPANSION)
    sketches, inputs = [], []
    varied = [VARIED[0], {"components": expansion, "players": 5, "support": 5}]
    for position in positions(3, varied, "novice", 0):  # its games do not depend on how bots look ahead
        workspace, listed = judged(position)
        shortlist, order = workspace["shortlist"], np.argsort(listed)
        sketches.append(np.column_stack([shortlist["family"][order], shortlist["sketches"]["levels"][order]]))
        inputs.append(workspace["inputs"].tobytes())
    sketches = np.concatenate(sketches)
    lanes = {
        f"sketch {family} {name}": (1, sketches[sketches[:, 0] == family, 1 + lane])
        for family, names in enumerate(LANES_BY_FAMILY)
        for lane, name in enumerate(names)
    }
    added = list(input_checksums(inputs).items())[list(POSITION_INPUTS).index("boards") :]
    return checksums(lanes) | dict(added)


@pytest.mark.digest
def test_features_are_only_ever_added():
    released, found = json.loads((DATA / "tembo-features.json").read_text()), feature_checksums()
    changed = [name for name in released if found.get(name) != released[name]]
    assert not changed, "Users' weights rely on these as they were. Restore them, and add features under new names."
    added = {name: found[name] for name in found.keys() - released.keys()}
    assert not added, f"Add these to tembo-features.json: {json.dumps(added)}"
