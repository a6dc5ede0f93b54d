"""The records that the learner's compiled code shares.

A *slot* is one number that the bot reads, such as a counter, or how many copies of a card a hand holds. Its value turns
on a few *features*, each of which has an id. An id has a *row* of weights once training has met it.
"""

from typing import Any

import numpy as np

from tembo_sim.engine.jit.memory import record_dtype
from tembo_sim.engine.search.rollouts import GOAL

Work = Any  # a WORK: the working space of one thread
Decision = Any  # a DECISION

TRUNK, BRANCH = 128, 64  # units
MOST_SLOTS, MOST_ROWS, MOST_KINDS = 16_384, 32_768, 32
SAMPLES = 3  # of the view, that must agree on what a move changes if it may depend on chance
NONE = -1

# How a slot's value becomes features.
NUMBER, CATEGORY, FLAG = range(3)
IDS = {NUMBER: 64, CATEGORY: 128, FLAG: 1}

# Each of the first four is the first id of some features, or NONE: of the value, of a change to it, and of the same
# two as all the slots of a row share them.
SLOT = record_dtype(
    *((name, "i4") for name in ("own", "change", "shared", "shared_change", "style")),
    ("weight", "f4"),
    ("constant", "f4"),
    ("counts_zero", "?"),
    ("is_of_a_move", "?"),
)

# Where some slots are read from: a row of numbers, or a list of cards to tally.
WHOLE_1, WHOLE_2, WHOLE_4, WHOLE_8, BYTE, FRACTION_4, FRACTION_8, CARDS = range(8)
FIELD = record_dtype(
    *((name, "i4") for name in ("type", "offset", "size", "length", "slot")),
    ("count", "i4"),  # of cards: the offset of their number
    ("lowest", "i4"),  # of cards: the one that has the first slot
    ("keys", "i4"),  # the offset of a row of cards that says which slot each number goes to, or NONE
)

# The slot `out` is given the value of the slot `target` + (the value of the slot `index`) - `lowest`.
POINTER = record_dtype(*((name, "i4") for name in ("out", "index", "target", "length", "lowest")))
ARGUMENT = record_dtype(*((name, "i4") for name in ("slot", "shift", "mask", "least")))
KIND = record_dtype(*((name, "i4") for name in ("slot", "first_argument", "last_argument", "first_look", "last_look")))

# How one seat reads one set-up. Its fields are those of the state, of the extra numbers, and of a move's features.
READER = record_dtype(
    *((name, "i8") for name in ("slots", "fields", "pointers", "arguments", "kinds")),  # addresses
    *((name, "i8") for name in ("slot_count", "state_fields", "extra_fields", "move_fields", "pointer_count")),
    *((name, "i8") for name in ("describe", "extras_size", "prepare_moves", "describe_move")),
    *((name, "i8") for name in ("move_size", "move_workspace_size")),
    ("goal", GOAL),
    ("cooperative", "i8"),
    ("kind_mask", "i8"),
    ("copy_size", "i8"),  # as much of a state as a trial move needs
    ("trial_effort", "i8"),  # about how many features take as long as a trial move
    ("clock", "i8"),  # the offset of the number of turns played, or NONE
    ("needs_view", "i8"),  # whether the state's fields include some that the seat cannot see
    *((name, "i8") for name in ("ends", "result", "next_seat", "score", "progress")),  # slots, or NONE
)

ROW = record_dtype(("trunk", "f4", (TRUNK,)), ("branch", "f4", (BRANCH,)))
# The first rows lead from each unit of the trunk to the biases of the moves' units, the critic's units and the gates.
BIAS_ROW, VALUE_ROW, CHANCE_ROW, TRUST_ROW, FIRST_FEATURE_ROW = range(TRUNK, TRUNK + 5)

BRAIN = record_dtype(
    *((name, "i8") for name in ("weights", "row_of")),  # addresses
    *((name, "f8") for name in ("score_worth", "progress_worth", "temperature", "usual_lead")),
    ("is_certain", "u1", (MOST_KINDS,)),  # whether chance never decides what such a move changes
)

FEATURE = record_dtype(("row", "i4"), ("weight", "f4"))
CHANGE = record_dtype(*((name, "i4") for name in ("first", "last", "slot")), ("value", "f4"))  # with its features
OPTION = record_dtype(
    ("units", "f4", (BRANCH,)),
    *((name, "i4") for name in ("first", "last")),  # among the links, each of which is the number of a change
    *((name, "f4") for name in ("value", "potential", "progress", "score", "chance", "pull")),
)
DECISION = record_dtype(
    *((name, "f4", (TRUNK,)) for name in ("trunk", "after")),
    *((name, "f4", (BRANCH,)) for name in ("critic", "gates")),
    *((name, "i4") for name in ("seat", "chosen", "first_feature", "last_feature")),
    *((name, "i4") for name in ("first_change", "last_change", "first_option", "last_option")),
    *((name, "f4") for name in ("value", "win", "potential", "score", "progress")),
)

# The most that one decision adds to each list. What does not fit is not read.
MOST_CHANGES, MOST_FEATURES, MOST_LINKS = 2048, 65_536, 131_072
LISTS = {"features": FEATURE, "changes": CHANGE, "links": np.dtype("i4"), "options": OPTION, "decisions": DECISION}
SPACES = ("world_0", "trial", "seen", "row", "extras", "move_row", "move_workspace")
LAYOUT = record_dtype(*((name, "i8") for name in (*LISTS, *SPACES, "world_stride")))  # offsets after the WORK record
HASHES = 4096

WORK = record_dtype(
    ("sums", ROW, (MOST_CHANGES,)),  # of each change's rows in this decision
    ("halves", "f4", (2, BRANCH)),
    *((name, "f4", (MOST_SLOTS,)) for name in ("values", "deltas", "kept_deltas")),
    *((name, "i4", (MOST_SLOTS,)) for name in ("touched", "kept")),
    ("is_touched", "u1", (MOST_SLOTS,)),
    ("is_pulled", "u1", (MOST_CHANGES,)),
    ("change_at", "i2", (HASHES,)),
    *((name, "i8") for name in ("touched_count", "kept_count", "worlds", "world_stride", "key", "seat", "trials")),
    *((name, "i8") for name in ("rules", "reader", "brain", *LISTS, *SPACES)),  # addresses
    *((f"{name}_count", "i8") for name in LISTS),
    *((name, "i8") for name in ("feature_limit", "link_limit")),
    # In training only: the address of the list of ids that have no row, and what has been seen of each kind of move.
    *((name, "i8") for name in ("new_ids", "new_id_count", "doubts")),
    *((name, "i8", (MOST_KINDS,)) for name in ("tries", "disagreements")),
)
MOST_NEW_IDS = 8192

_ANY = 2**21  # the length that compiled code sees of a list whose real length varies


def list_of(dtype: np.dtype | str) -> np.dtype:
    return record_dtype(("at", dtype, (_ANY if np.dtype(dtype).itemsize < 256 else _ANY // 8,)))


SLOTS, FIELDS, POINTERS, ARGUMENTS, KINDS = map(list_of, (SLOT, FIELD, POINTER, ARGUMENT, KIND))
ROWS, FEATURES, CHANGES, OPTIONS, DECISIONS = map(list_of, (ROW, FEATURE, CHANGE, OPTION, DECISION))
WHOLES = list_of("i4")
