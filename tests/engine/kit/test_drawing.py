"""What people are shown and told of a SimpleGame. Most games run as plain Python, so that little is compiled."""

import json
import random
from xml.etree import ElementTree

import pytest

from tembo_sim import gamekit as kit
from tembo_sim.engine.contract.legend import legend, sections_of
from tembo_sim.engine.contract.policy import PolicySpec
from tembo_sim.engine.kit.telling.sentences import _verb
from tembo_sim.workbench.playing.hand_game import HandGame
from tembo_sim.workbench.playing.page import game_page
from tests.engine.kit.games import EXAMPLES, FOUR_PILES, BazaarInPython, example, match_of, plain
from tests.facts import says
from tests.report.hostile import HOSTILE

IN_PYTHON = ("    outcomes = ", "    compiled = False\n    outcomes = ")
ISLAND, DECK_BUILDER = f"{EXAMPLES}/island.py:Island", f"{EXAMPLES}/deck_builder.py:DeckBuilder"


class Caves(kit.SimpleGame):
    """Dig in <b>the caves</b>."""

    compiled = False
    outcomes = {"done": "six turns passed"}  # noqa: RUF012
    players = 3
    board = kit.Board({"Beach": ["Cave", "Hill", "Cove"], "Cave": ["Hill"], "Hill": [], "Cove": [], HOSTILE[0]: []})
    cards = kit.Components(
        {"Guard": {"count": 5, "power": 17}, HOSTILE[0]: {"count": 4, "text": HOSTILE[1]}, "King": 1}
    )
    roles = kit.Roles({"Spy": "lies", "Monk": "prays", "Cook": "cooks", "Nun": "sings"}, seen_by="owner")
    deck = kit.Deck(cards)
    hands = kit.Hands(deck)
    grid = kit.Numbers(2, 3)
    pawns = kit.Number(per_seat=True, of=board)
    score = kit.Number("gems that were dug", per_seat=True)

    def setup(self):
        for hand in self.hands:
            hand.append(self.deck.pop())

    def moves(self):
        for place in self.board.neighbours[self.pawns[self.seat]]:
            self.offer(self.go, place)
        self.offer(self.spy, (self.seat + 1) % 3)
        self.offer(self.peek)
        for row in range(2):
            for column in range(3):
                self.offer(self.dig, row, column)

    def finish(self):
        self.next_turn()
        if self.turns == 6:
            self.end("done")

    @kit.move
    def go(self, to: board):
        self.pawns[self.seat] = to
        self.finish()

    @kit.move
    def spy(self, on_player):
        self.hands[on_player].show(self.seat, 0)
        self.finish()

    @kit.move
    def peek(self):
        self.deck.show(self.seat, -1)
        self.finish()

    @kit.move
    def dig(self, row, column):
        self.grid[row][column] += 1
        self.score[self.seat] += 1
        self.finish()


def start(game):
    if game == ISLAND:  # whose decks are found to be stacked only after thousands of deals
        return match_of(example(game)).deal(1, 0)
    return match_of(example(game, *IN_PYTHON) if isinstance(game, str) else game).deal(1, 0)


def texts(picture, box=None):
    """All that is written, or only what lies in the box."""

    def walk(node, x, y):
        moved = node.get("transform", "").partition("translate(")[2].partition(")")[0].split() or (0, 0)
        x, y = x + float(moved[0]), y + float(moved[1])
        if node.tag.endswith("text"):
            across, down = x + float(node.get("x")), y + float(node.get("y"))
            if box is None or (0 <= across - box[0] <= box[2] and 0 <= down - box[1] <= box[3]):
                yield node.text
        for child in node:
            yield from walk(child, x, y)

    return list(walk(ElementTree.fromstring(picture), 0, 0))


def after(position, text):
    return next(position.after_each([position.match.game.notation.find_move(position, text)]))


def drawn(position, seat):
    return position.match.game.drawing.position(position.observe(seat))


def clicked(position, text):
    """What is written on each thing that is clicked for this move."""
    game, view = position.match.game, position.observe(position.seat)
    offer = game.drawing.offer(view.sample(0), game.notation.find_move(position, text))
    return [texts(game.drawing.position(view), step.boxes[0]) for step in offer.steps if step.boxes]


def told(position, text):
    notation = position.match.game.notation
    return notation.move_words(position, notation.find_move(position, text))


@pytest.mark.parametrize(
    ("name", "verb"),
    [
        ("buy", "buys"),
        ("fly", "flies"),
        ("pass_", "passes"),
        ("shore_up", "shores up"),
        ("go", "goes"),
        ("heads", "chooses heads"),
    ],
)
def test_a_move_s_name_becomes_a_verb(name, verb):
    assert _verb(name) == verb


def test_moves_name_cards_places_seats_and_bare_numbers():
    assert told(start(DECK_BUILDER), "buy card=Copper").startswith("Seat 0 buys Copper.")
    assert told(start(Caves), "go to=Hill").startswith("Seat 0 goes to Hill.")
    assert told(start(Caves), "spy on_player=1") == "Seat 0 spies on seat 1."
    card = plain(first := start(FOUR_PILES)).hands[0][0]
    assert says(
        told(first, f"play card={card} pile=2"), f"card {card} ... pile 2 ... 1, 1, {card}, 100 ... left ... 97"
    )


def test_a_click_lands_on_the_card_or_place_that_the_move_names():
    assert clicked(start(DECK_BUILDER), "buy card=Copper") == [["Copper", "treasure", "coins 1", "46"]]
    assert clicked(start(Caves), "go to=Hill") == [["Hill"]]
    assert clicked(after(start(Caves), "dig row=1 column=2"), "dig row=1 column=2") == [["2", "1"]]
    card = plain(first := start(FOUR_PILES)).hands[0][3]
    assert clicked(first, f"play card={card} pile=2") == [[str(card)], ["2", "100"]]
    game = plain(island := start(ISLAND))
    place = game.board.neighbours[game.pawns[0]][0]
    (written,) = clicked(island, f"walk to={game.board.name[place]}")
    assert f"{game.board.name[place]}" in written and f"{game.tiles.name[game.island[place]]}" in " ".join(written)


def test_a_card_that_was_shown_is_known_to_that_seat_alone():
    first = start(Caves)
    for text, mark in (("spy on_player=1", "known"), ("peek", "top: ")):
        shown = [any(each.startswith(mark) for each in texts(drawn(after(first, text), seat))) for seat in range(3)]
        assert shown == [True, False, False]


@pytest.mark.parametrize("game", [Caves, BazaarInPython, DECK_BUILDER, ISLAND, FOUR_PILES], ids=str)
def test_the_picture_keeps_its_size_and_a_seat_s_page_has_nothing_hidden(game):
    def page(position):
        seats = position.match.seats
        return game_page(
            HandGame.begun(position, [], [PolicySpec("random")] * seats, dict.fromkeys(range(seats), ""), 1)
        )

    position, chooser, sizes = start(game), random.Random(1), set()
    drawing = position.match.game.drawing
    for number in range(30):
        if number % 10 == 4 and len(position.legal_moves()) > 1:
            assert page(position.observe(position.seat).sample(number)) == page(position)
        before, position = position, next(position.after_each([chooser.choice(position.legal_moves())]))
        pictures = (*drawing.panels(position, before), drawn(position, 0))
        sizes |= {ElementTree.fromstring(picture).get("viewBox") for picture in pictures}
        if position.over:
            break
    assert len(sizes) == 1


def test_the_table_has_meanings_columns_and_rules_and_users_text_stays_text():
    first = start(Caves)
    drawing, everything = first.match.game.drawing, first.match.game.drawing.position(first)
    assert {"gems that were dug", "power 17", "Beach"} <= set(texts(everything))
    assert {"Dig in <b>the caves</b>.", "Monk: prays", "six turns passed"} <= set(texts(drawing.key()))
    assert HOSTILE[0] in ElementTree.fromstring(everything).itertext() and HOSTILE[0] not in everything
    assert "four treasures" in " ".join(texts(start(ISLAND).match.game.drawing.key()))


def test_a_page_gets_rules_that_run_over_several_lines():
    assert "two" in sections_of(legend({"The rules": [("", "one\ntwo")], "Marks": [("", "three")]}))[0]


def test_no_two_places_of_a_board_overlap():
    first = start(Caves)
    boxes = [box for spot, box in first.match.game.drawing._drawn(first).spots.items() if spot[0] == "board"]
    gaps = [max(abs(one[0] - other[0]), abs(one[1] - other[1])) for one in boxes for other in boxes if one is not other]
    assert len(boxes) == 5 and min(gaps) > boxes[0][2]


def test_check_says_who_sees_each_part(command, tmp_path):
    (file := tmp_path / "study.yaml").write_text(json.dumps({"game": DECK_BUILDER, "games": 1, "policy": "random"}))
    assert says(
        command("check", file, "--no-time").out, "every seat ... supply ... owner ... hands ... nobody ... decks"
    )
