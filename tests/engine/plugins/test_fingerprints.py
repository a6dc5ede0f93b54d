"""A run resumes only under the same policy, so a fingerprint changes with all that could change a move."""

import cloudpickle

from tembo_sim.engine.contract.policy import PolicySpec
from tembo_sim.engine.lineup import policy_fingerprint
from tests.engine.toy_play import TOY
from tests.toy_game import Careful

CELL = """
import threading
import numpy as np
LIMIT = 3
WEIGHTS = np.zeros(5000)
def helper(view): return view.points > LIMIT + WEIGHTS[2500]
class Bot:
    def __init__(self): self.tastes = {"safe", "gamble"}
    def choose(self, view, moves): return moves[helper(view)]
bot = Bot()
"""


def made_in_a_cell(text, filename="<cell 1>"):
    namespace = {"__name__": "__main__"}
    exec(compile(text, filename, "exec"), namespace)
    return namespace["bot"]


def of_object(bot):
    return policy_fingerprint(TOY, PolicySpec("Bot", instance=bot))


def test_running_a_cell_again_or_sending_its_object_keeps_the_fingerprint():
    bot = made_in_a_cell(CELL)
    assert of_object(bot) == of_object(made_in_a_cell("\n\n" + CELL, "<cell 9>"))
    assert of_object(bot) == of_object(cloudpickle.loads(cloudpickle.dumps(bot)))


def test_code_attributes_and_globals_all_count():
    edits = ["LIMIT = 4", "WEIGHTS[2500] = 1", "bot.tastes = set()", "bot.lock = threading.Lock()"]
    cells = [CELL, CELL.replace(">", "<"), *(CELL + edit for edit in edits)]
    assert len({of_object(made_in_a_cell(cell)) for cell in cells}) == len(cells)


def test_a_file_counts_by_content_and_parameters_and_not_by_place():
    def of_file(name, source, **parameters):
        return policy_fingerprint(TOY, PolicySpec(name, parameters, {"source": source}))

    source = b"def bot(view, moves, pick=0):\n    return moves[pick]\n"
    assert of_file("a.py:bot", source) == of_file("moved/a.py:bot", source.replace(b"\n", b"\r\n"))
    assert of_file("a.py:bot", source) != of_file("a.py:bot", source.replace(b"0", b"1"))
    assert of_file("a.py:bot", source) != of_file("a.py:bot", source, pick=1)


def test_search_counts_the_data_of_its_rollout_policy(monkeypatch):
    search = PolicySpec("ismcts", {"rollouts": "careful"})
    before = policy_fingerprint(TOY, search)
    monkeypatch.setattr(Careful, "shipped_data", lambda self: b"new weights")
    assert policy_fingerprint(TOY, search) != before
