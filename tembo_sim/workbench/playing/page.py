"""Games as JSON for the page. One in hand is drawn from one seat's view, and told as that seat would see it."""

from dataclasses import asdict
from typing import Any

from tembo_sim.engine.contract.drawing import Step, ending
from tembo_sim.experiment.results.replay import Replay
from tembo_sim.workbench.playing.hand_game import HandGame
from tembo_sim.workbench.playing.stored import game_words


def _offers(game: HandGame) -> dict[str, Any]:
    """They are tried out on a position whose hidden part is made up, so no preview can give the real one away."""
    position, drawing = game.position, game.match.game.drawing
    imagined, offers, steps = position.observe(position.seat).sample(0), [], dict[Step, int]()
    for move in position.legal_moves():
        offer = drawing.offer(imagined, move)
        places = [steps.setdefault(step, len(steps)) for step in offer.steps]
        offers.append({"move": move, "steps": places, "words": offer.words, "preview": offer.preview})
    return {"offers": offers, "steps": list(map(asdict, steps)), "hint": game.hint}


def game_page(game: HandGame) -> dict[str, Any]:
    position, decisions, notation = game.position, game.own_decisions, game.match.game.notation
    last_to_decide = game.positions[decisions[-1]].seat if decisions else min(game.hand_seats)
    viewer, is_private = last_to_decide if position.over else position.seat, game.is_private(position)
    # Whoever has looked away is shown all that has happened meanwhile.
    since = max((at for at in decisions if not is_private or game.positions[at].seat == viewer), default=0)
    now, earlier = position.observe(viewer), game.positions[since].observe(viewer)
    return ({"offers": [], "ending": ending(position)} if position.over else _offers(game)) | {
        "about": game_words(notation.record_settings(game.match), game.progress.deal),
        "seat": viewer,
        "is_private": is_private,
        "seats": [seat.model_dump() for seat in game.progress.seats],
        "panels": game.match.game.drawing.panels(now, earlier if game.moves else None),
        "opening": notation._seen_opening(game.positions[0], viewer),
        "log": game.log(viewer),
        "since": since,
        "can_take_back": bool(decisions),
        "is_recorded": game.progress.is_recorded and not game.progress.unwritten,
    }


def stored_page(replay: Replay, moves: int) -> dict[str, Any]:
    """A stored game is over, so every hand is shown."""
    game, positions, moves = replay.match.game, replay.positions(), min(moves, len(replay.moves))
    before = positions[moves - 1] if moves else None
    words = "The start of the game." if before is None else game.notation.move_words(before, replay.moves[moves - 1])
    panels = game.drawing.panels(positions[moves], before)
    seats = {"seats": replay.match.seats, "seat": None if positions[moves].over else positions[moves].seat}
    return {"panels": panels, "words": words, "moves": moves, "length": len(replay.moves)} | seats
