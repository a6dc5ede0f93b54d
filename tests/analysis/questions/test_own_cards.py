"""`cards` and `effects` for games whose cards are a table."""

# ruff: noqa: RUF012

from pathlib import Path

import polars as pl
import pytest

import tembo_sim
from tembo_sim import analysis
from tembo_sim import gamekit as kit
from tembo_sim.analysis.core.selection import Sample
from tembo_sim.cli.answer_text import answer_text
from tembo_sim.experiment.execution.executor import play_experiment
from tembo_sim.experiment.reading import build_experiment
from tembo_sim.policykit import compiled_policy
from tests.facts import says
from tests.own_cards import write_fair

DECK_BUILDER = f"{Path(__file__).parents[3]}/experiments/own-game/deck_builder.py:DeckBuilder"


@compiled_policy(size=10.0, coins=7.0, terminals=0.0)
def economist(view, moves, me):
    """Buy a Province, or else what most raises the coins of a hand. An action that gives no action soon clashes."""
    cards, best, most = view.cards, len(moves) - 1, 0.0
    for index, move in enumerate(moves):
        card, worth = move.card, 100.0 * move.play * (1 + cards.actions[move.card])
        if move.buy:
            use = 1.0 if cards.kind[card] != "action" or cards.actions[card] else 0.7 - 0.35 * me.terminals
            after = (me.coins + use * cards.coins[card]) / max(me.size + 1 - use * cards.draws[card], 4.0)
            worth = 10.0 if cards.points[card] > 5 else after - me.coins / max(me.size, 4.0)
        if worth > most:
            best, most = index, worth
    if moves[best].buy:
        card = moves[best].card
        is_terminal = cards.kind[card] == "action" and not cards.actions[card]
        me.size += 1 - cards.draws[card] * (0.7 if is_terminal else 1.0)
        me.coins += cards.coins[card]
        me.terminals += is_terminal
    return best


def worths(cost):
    """Patron is made the equal of a Gold, which costs 6."""
    patron = {"cards": {"Patron": {"coins": 3, "actions": 1, "buys": 0, "cost": cost}}}
    return analysis.card_values({"game": DECK_BUILDER, "games": 100, "policy": economist, "components": patron}, jobs=1)


def test_a_card_that_is_two_coins_too_cheap_comes_out_on_top():
    fair, cheap = worths(6), worths(4)
    assert not fair.filter(name="Patron")["clear"].item()
    assert cheap.select("name", "change", "clear").row(0) == ("Patron", "withheld", True)
    assert cheap["low"][0] > cheap.filter(kind="action")["high"][1:].max()
    assert cheap.filter(name="Duchy").select("used", "win_rate", "effect").row(0) == (0, None, 0)
    assert says(analysis.describe_card_values(cheap), "Patron ... Province ... Duchy")


class Dig(kit.SimpleGame):
    """The player is dealt a card, and may take the Pick. The Gem wins, and so does the Miner with a Pick."""

    cooperative = True
    outcomes = {"rich": "the team struck lucky", "poor": "it did not"}
    players = 1
    cards = kit.Components({"Gem": 1, "Rock": 3})
    tools = kit.Components(["Pick", "Lamp"])
    roles = kit.Roles(["Miner", "Cook"])
    deck = kit.Deck(cards)
    hands = kit.Hands(deck)
    shed = kit.Supply(tools)
    taken = kit.Pile(shed)

    def setup(self):
        self.hands[0].append(self.deck.pop())
        self.taken.append(self.shed.take(self.tools["Lamp"]))

    def moves(self):
        if self.shed[self.tools["Pick"]]:
            self.offer(self.take, self.tools["Pick"])
        self.offer(self.dig)

    @kit.move
    def take(self, tool):
        self.taken.append(self.shed.take(tool))

    @kit.move
    def dig(self):
        has_dug = self.roles[0] == "Miner" and self.tools["Pick"] in self.taken
        self.end("rich" if has_dug or self.cards["Gem"] in self.hands[0] else "poor")


def eager(view, moves):
    return moves[0]


DIG = {"game": Dig, "games": 600, "policy": eager}


def test_a_team_plays_the_same_deals_without_each_card():
    found = analysis.card_values(DIG, jobs=1)
    rows = {row["name"]: row for row in found.rows(named=True)}
    # The team wins 5 games in 8. Without the Gem it wins 1 in 2, and without the Pick or the Miner 1 in 4.
    for name, effect in {"Gem": 1 / 8, "Rock": -3 / 8, "Pick": 3 / 8, "Miner": 3 / 8, "Cook": -3 / 8}.items():
        assert rows[name]["effect"] == pytest.approx(effect, abs=0.06) and rows[name]["clear"]
    assert rows["Gem"]["used_low"] < 1 / 4 < rows["Gem"]["used_high"] and rows["Gem"]["win_rate"] == 1
    assert rows["Cook"]["win_rate_low"] < 1 / 4 < rows["Cook"]["win_rate_high"]
    assert rows["Pick"]["win_rate"] == tembo_sim.simulate(Dig, 600, policy=eager, jobs=1)["won"].mean()
    assert rows["Lamp"]["effect"] is None and rows["Lamp"]["problem"]  # `setup` takes it
    assert says(answer_text(analysis.describe_card_values(found), found), "Lamp ... Gem")


def test_effects_names_cards_and_roles():
    experiment = build_experiment(DIG)
    found = analysis.component_effects(Sample(experiment, play_experiment(experiment, jobs=1).lazy()))
    effects = dict(found.filter(pl.col("kind") != "deck").select("name", "effect").rows())
    wanted = {"Gem in hands": 0.5, "Rock in hands": -0.5, "Miner in play": 0.75, "Cook in play": -0.75}
    assert effects == pytest.approx(wanted, abs=0.08)


def test_a_withheld_card_is_never_chosen_by_that_seat_alone(tmp_path):
    (tmp_path / "bot.py").write_text("def dearest(view, moves):\n    return moves[-1]\n")
    sheet = "name,count,cost,points\nHut,9,0,1\nFarm,9,0,4\n"
    file = write_fair(tmp_path, cards=sheet)
    document = {"game": f"{file.parent}/fair.py:Fair", "games": 10, "policy": f"{tmp_path}/bot.py:dearest"}
    for measure, change, farm in ((None, "withheld", 0.5), ("score", "withheld", 9), ("score_0", "removed", 9)):
        found = analysis.card_values(document, measure=measure, jobs=1)
        assert found.select("name", "change", "used", "effect").rows() == [
            ("Farm", change, 1, farm),
            ("Hut", change, 0, 0),
        ]
