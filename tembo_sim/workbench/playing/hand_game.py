"""One game in which people choose the moves of some seats, and bots those of the others."""

import sys
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
from pydantic import BaseModel

from tembo_sim.engine.contract.match import Position
from tembo_sim.engine.contract.play import Seated, StopFlag, lone_choice
from tembo_sim.engine.contract.policy import PolicyParameters, PolicySpec
from tembo_sim.engine.core.errors import InputError, PolicyError, RuleError
from tembo_sim.engine.core.rules import Move
from tembo_sim.engine.lineup import Lineup, holds_gil
from tembo_sim.engine.plugins.adapters import ASKED
from tembo_sim.engine.plugins.chance import borrowed_generators
from tembo_sim.engine.plugins.python_loop import PythonLoop
from tembo_sim.experiment.plan.fingerprints import rules_mark
from tembo_sim.experiment.plan.model import Experiment
from tembo_sim.experiment.reading.ladders import ladder_of
from tembo_sim.experiment.reading.nodes import Source, from_data
from tembo_sim.experiment.reading.records import own_components
from tembo_sim.experiment.results.records import followed
from tembo_sim.experiment.results.replay import BOT, FORCED, HAND, HELPED, STORED

_THEN = ", then "
_BY_HAND = Seated("hand", ASKED, PolicyParameters.model_validate({}))


class Seat(BaseModel):
    player: Literal["hand", "bot"]
    name: str = ""  # a person's, or the bot's policy
    hints: int = 0
    take_backs: int = 0


class Progress(BaseModel):
    """What a game's record does not tell until the game is over."""

    format: Literal[1] = 1
    seats: list[Seat]
    started: str
    seed: int  # of the bots' own choices
    deal: int | None = None  # its number in a run, if it has one
    helped_until: int = 0  # a hint or a take-back has shown something of the moves before this one
    is_recorded: bool = False
    recorded_until: int = 0  # the moves before this one are in an earlier record, whose ending was taken back
    record: dict[str, Any] = {}
    rules: int | str | None = None  # the `rules_mark` of the game that is being played
    unwritten: list[dict[str, Any]] = []  # the records of finished games, earlier ones too, that their file lacks

    def note_any_ending(self) -> None:
        if "result" in self.record and not self.is_recorded:
            self.unwritten.append(self.record)
            self.is_recorded = True


def _log_of(loop: PythonLoop) -> list[Move]:
    return loop.games.played().moves.tolist()


def _run(loop: PythonLoop) -> None:
    """The message of a failure may quote a rival's view, so it is kept off the page."""
    try:
        loop.play_on()
    except (PolicyError, RuleError) as error:
        print(f"Error: {error}", file=sys.stderr, flush=True)
        culprit = "A bot" if isinstance(error, PolicyError) else "A rule of the game"
        raise InputError(f"{culprit} has failed. The terminal has the details, which may show hidden cards.") from error


def _answer(loop: PythonLoop, move: Move) -> None:
    loop.games.answer(np.array([0]), np.array([move]))
    _run(loop)


class HandGame:
    """Not thread-safe. `positions` has the first, and the one after each move."""

    def __init__(
        self, first: Position, moves: Sequence[Move], by: Sequence[str], bots: Sequence[PolicySpec], progress: Progress
    ) -> None:
        self.match, self.progress, self._bots = first.match, progress, bots
        self.moves, self.by, self.positions = list(moves), list(by), [first, *first.after_each(moves)]
        self.hint: Move | None = None
        self._logs: dict[int, list[str]] = {}  # by seat
        self._loop: PythonLoop | None = None
        self._followed = 0  # the moves of the loop's log that are among `moves`
        self._play_on()

    @classmethod
    def begun(
        cls, first: Position, stored: Sequence[Move], bots: Sequence[PolicySpec], people: Mapping[int, str], seed: int
    ) -> Self:
        """`people` has a name, which may be empty, for each seat that is played by hand."""
        if not first.match.game.has_decisions:
            raise InputError(f"{first.match.game.name} has no decisions, so there is nothing to play")
        if not people or not people.keys() <= set(range(first.match.seats)):
            raise InputError(f"choose at least one of the {first.match.seats} seats to play by hand")
        seats = [
            Seat(player="hand", name=people[seat]) if seat in people else Seat(player="bot", name=bots[seat].label)
            for seat in range(first.match.seats)
        ]
        progress = Progress(seats=seats, started=datetime.now().astimezone().isoformat(), seed=seed)
        return cls(first, stored, [STORED] * len(stored), bots, progress)

    @classmethod
    def resumed(cls, progress: Progress, experiment: Experiment, stand_in: PolicySpec) -> Self:
        """The file that was kept holds no code, so a bot that the experiment no longer has gives way to `stand_in`."""
        first, moves, _ = followed(from_data(progress.record, Source(None, Path())), experiment)
        known = {name: PolicySpec(name) for name in experiment.game.policies}
        known |= {spec.label: spec for spec in experiment.policies}
        specs = [known.get(seat.name.rpartition(_THEN)[2], stand_in) for seat in progress.seats]
        for seat, spec in zip(progress.seats, specs, strict=True):
            seat.name += f"{_THEN}{spec.label}" * (seat.player == BOT and not seat.name.endswith(spec.label))
        progress.rules = rules_mark(experiment)
        return cls(first, moves, [entry["by"] for entry in progress.record["moves"]], specs, progress)

    @property
    def position(self) -> Position:
        return self.positions[-1]

    @property
    def hand_seats(self) -> Collection[int]:
        return [number for number, seat in enumerate(self.progress.seats) if seat.player == HAND]

    @property
    def own_decisions(self) -> list[int]:
        """The places among the moves of those that a person was asked for."""
        return [
            place
            for place, by in enumerate(self.by)
            if by in (HAND, HELPED) or (by == FORCED and self.is_private(self.positions[place]))
        ]

    def is_private(self, position: Position) -> bool:
        """Whether the people at this one screen may not all see the same."""
        return len({position.observe(seat).state.tobytes() for seat in self.hand_seats}) > 1

    def log(self, seat: int) -> list[str]:
        """Each move in words, as this seat saw it."""
        log, notation = self._logs.setdefault(seat, []), self.match.game.notation
        log += [
            notation.seen_words(self.positions[at], self.moves[at], seat) for at in range(len(log), len(self.moves))
        ]
        return list(log)

    def _loop_at(self, start: int, lineup: Lineup) -> PythonLoop:
        seats, policies = list(lineup.seats), list[object](lineup.policies)
        for seat in self.hand_seats:
            seats[seat], policies[seat] = _BY_HAND, None
        loop = PythonLoop(self.match.starting_at(self.positions[start]), seats, policies, 1, StopFlag())
        loop.open(self.progress.seed, np.array([0]), np.array([start]))
        _run(loop)
        return loop

    def _new_loop(self) -> tuple[PythonLoop, int]:
        """With the number of moves in its log that have been made already.

        Bots that remember play the game again, to get their memory back. If they now choose otherwise, as when their
        code has changed, they start here without it.
        """
        specs = [PolicySpec("random") if seat in self.hand_seats else bot for seat, bot in enumerate(self._bots)]
        lineup = Lineup(self.match, specs)
        if holds_gil(self.match.game, specs) or any(seated.policy.memory_size for seated in lineup.seats):
            start = self.by.count(STORED)
            loop, made = self._loop_at(start, lineup), self.moves[start:]
            while (log := _log_of(loop))[: len(made)] == made[: len(log)]:
                if len(log) >= len(made):
                    return loop, len(made)
                _answer(loop, made[len(log)])
        return self._loop_at(len(self.moves), lineup), 0

    def _play_on(self, answer: Move | None = None) -> None:
        """Until a person must decide. A bot that fails leaves the game as it was.

        The loop makes forced moves by itself. Where that would tell the others that a person had no choice, the game
        waits there, behind the loop, until the person has made the move too.
        """
        loop, self._loop = self._loop, None
        with borrowed_generators():
            if loop is None:
                loop, self._followed = self._new_loop()
            if answer is not None and len(self.position.legal_moves()) > 1:
                _answer(loop, answer)
        for move in _log_of(loop)[self._followed :]:
            is_own = self.position.seat in self.hand_seats
            is_forced = is_own and len(self.position.legal_moves()) == 1
            if is_forced and answer is None and self.is_private(self.position):
                break
            chooser = BOT if not is_own else HELPED if len(self.moves) < self.progress.helped_until else HAND
            self.by.append(FORCED if is_forced else chooser)
            self.moves.append(move)
            self.positions.extend(self.position.after_each([move]))
            self._followed, answer = self._followed + 1, None
        self._loop, self.hint = loop, None

    def play(self, move: Move) -> None:
        if move not in self.position.legal_moves():
            raise InputError("that move is not legal now")
        self._play_on(move)

    def take_back(self) -> None:
        """To the last decision by hand. What was drawn since has been seen, so the moves up to here count as helped."""
        if not self.own_decisions:
            raise InputError("there is no move of yours to take back")
        place, progress = self.own_decisions[-1], self.progress
        progress.recorded_until = place if progress.is_recorded else min(progress.recorded_until, place)
        progress.helped_until, progress.is_recorded = max(progress.helped_until, len(self.moves)), False
        del self.moves[place:], self.by[place:], self.positions[place + 1 :]
        progress.seats[self.position.seat].take_backs += 1
        self._loop, self.hint, self._logs = None, None, {}

    def ask_for_hint(self) -> None:
        """The move of the game's strongest bot, which sees only what the seat to move does."""
        game, position, progress = self.match.game, self.position, self.progress
        if position.over or self.hint is not None:
            return
        top = ladder_of(game, self._bots)[-1]
        strongest = PolicySpec("ismcts") if holds_gil(game, [top]) else top
        seated, legal = Lineup(self.match, [strongest]).seats[0], position.legal_moves()
        self.hint = legal[lone_choice(seated, position.observe(position.seat), legal, len(self.moves))]
        progress.seats[position.seat].hints += 1
        progress.helped_until = max(progress.helped_until, len(self.moves) + 1)

    def record(self) -> dict[str, Any]:
        """With its components, which may never be saved anywhere else."""
        game, seats = self.match.game, self.progress.seats
        record = game.notation.record(self.match.starting_at(self.positions[0]), 0, 0, self.moves)
        for place, entry in enumerate(record["moves"]):
            entry["by"] = STORED if place < self.progress.recorded_until else self.by[place]
        players = ", ".join(f"{seat.name} by hand".strip() if seat.player == HAND else seat.name for seat in seats)
        source: dict[str, Any] = {
            "policy": players,
            "seats": [seat.model_dump() for seat in seats],
            "started": self.progress.started,
        }
        source |= {} if self.progress.deal is None else {"deal": self.progress.deal}
        components = own_components(game, self.match.setup.components)
        return record | {"rules": self.progress.rules, "components": components, "source": source}
