"""What the page can do at the table: start a game, play it, and look through stored ones."""

import json
import secrets
import sys
from pathlib import Path
from typing import Annotated

from pydantic import Field

from tembo_sim import analysis, report
from tembo_sim.analysis.core.formatting import counted
from tembo_sim.analysis.reviewing.finding import verdicts
from tembo_sim.engine.contract.match import Match, Position
from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.core.rules import Move
from tembo_sim.engine.core.training_news import WATCHER
from tembo_sim.experiment.plan.chunks import ChunkPlayer
from tembo_sim.experiment.plan.fingerprints import rules_mark
from tembo_sim.experiment.plan.model import Experiment
from tembo_sim.experiment.reading.limits import MAX_GAMES
from tembo_sim.experiment.reading.nodes import Source, from_data
from tembo_sim.experiment.reading.records import own_components
from tembo_sim.experiment.results.records import finished_game, followed
from tembo_sim.experiment.results.replay import Replay
from tembo_sim.workbench.editing.actions import Editing
from tembo_sim.workbench.jobs import Silent, problem_words
from tembo_sim.workbench.part import Json, Part, action
from tembo_sim.workbench.playing.hand_game import HandGame, Progress
from tembo_sim.workbench.playing.opening import opening
from tembo_sim.workbench.playing.page import game_page, stored_page
from tembo_sim.workbench.playing.stored import StoredGames, deal_of
from tembo_sim.workbench.unsaved import Unsaved

Count = Annotated[int, Field(ge=0, lt=MAX_GAMES)]
People = dict[int, Annotated[str, Field(max_length=60)]]  # the seats that are played by hand, with any names

_FILE = "game.json"


class _Waiting(Silent):
    """Passes the news of a training on to whoever hears it for this action."""

    def __init__(self) -> None:
        vars(self)["training"] = WATCHER.get()[0]


class Playing(Part):
    """A new game has the set-up and the table that are on show in `editing`, and then keeps them."""

    def __init__(self, editing: Editing, unsaved: Unsaved, stored: StoredGames, cores: int | None) -> None:
        super().__init__()
        self._editing, self._unsaved, self._stored, self._cores = editing, unsaved, stored, cores
        self._kept = unsaved.read(_FILE, Progress)
        self.review_pages: dict[str, str] = {}  # by address
        self._game: HandGame | None = None

    @property
    def game(self) -> HandGame:
        if self._game is None:
            raise InputError("no game is under way. Start one.")
        return self._game

    @property
    def _experiment(self) -> Experiment:
        """While its `learned` bot is being trained, the latest one stands in."""
        return self._editing.tutor.playable_now(self._editing.shown[0])

    def publish(self) -> None:
        if self._game is not None:
            self._game.progress.record = self._game.record()
        problem = self._keep()
        game = self._game and game_page(self._game)
        self._show({"game": game, "problem": problem, "records": self._stored.records.name})

    def _keep(self) -> str:
        """Says what went wrong if a finished game cannot be recorded. It then waits, whatever is played next."""
        if (progress := self._kept) is None:
            return ""
        progress.note_any_ending()
        self._unsaved.write(_FILE, progress)
        while progress.unwritten:
            try:
                self._stored.add(progress.unwritten[0])
            except (InputError, OSError) as error:
                waiting = f"{counted(len(progress.unwritten), 'finished game')} could not be recorded yet"
                return f"{waiting}. {problem_words(error, with_place=True)} Mend that, and reload this page."
            del progress.unwritten[0]
            self._unsaved.write(_FILE, progress)
        return ""

    def close(self) -> None:
        """A last try at the games that wait. If they can be kept nowhere else, the terminal gets their records."""
        if self._kept is not None and self._kept.unwritten and self._keep() and _FILE in self._unsaved.problems:
            print(
                f"These finished games could not be saved. Add their lines to {self._stored.records}:", file=sys.stderr
            )
            print(*map(json.dumps, self._kept.unwritten), sep="\n", file=sys.stderr, flush=True)

    @action
    def resume(self) -> None:
        """A game that was kept is taken up only now, since that may need compiling."""
        cell = self._editing.shown[1]
        if self._game is None and self._kept is not None:
            try:
                self._game = HandGame.resumed(self._kept, self._experiment, cell.policies[0])
            except InputError as error:
                self.publish()
                raise InputError(f"the game that was under way cannot be taken up: {error.problem}") from error

    def _begin(self, first: Position, stored: tuple[Move, ...], people: People, seed: int, deal: int | None) -> None:
        policies = self._editing.shown[1].policies
        self._game = HandGame.begun(first, stored, (policies * first.match.seats)[: first.match.seats], people, seed)
        self._game.progress.rules, self._game.progress.deal = rules_mark(self._editing.shown[0]), deal
        if self._kept is not None:
            self._kept.note_any_ending()
            self._game.progress.unwritten = self._kept.unwritten
        self._kept = self._game.progress

    @action
    def start(self, people: People, deal: Count | None = None) -> None:
        """A numbered deal is the one that a run plays."""
        experiment, cell = self._experiment, self._editing.shown[1]
        match = Match(experiment.game, cell.setup, cell.pin)
        start = (secrets.randbits(62), 0) if deal is None else (experiment.seed, deal)
        self._begin(*opening(match, *start), people, secrets.randbits(62) if deal is None else deal, deal)

    @action
    def move(self, move: int) -> None:
        self.game.play(move)

    @action
    def take_back(self) -> None:
        self.game.take_back()

    @action
    def hint(self) -> None:
        self.game.ask_for_hint()

    def _replay(self, source: int, key: list[int]) -> Replay:
        return self._stored.replay(source, key, self._editing.shown[0])

    @action
    def sources(self) -> Json:
        return {"sources": self._stored.existing()}

    @action
    def stored_games(self, source: Count, where: list[str]) -> Json:
        return self._stored.listed(source, where)

    @action
    def stored_position(self, source: Count, key: list[Count], moves: Count) -> Json:
        return stored_page(self._replay(source, key), moves)

    @action
    def start_from(self, people: People, source: Count, key: list[Count], moves: Count) -> None:
        replay = self._replay(source, key)
        if moves >= len(replay.moves):
            raise InputError("the game is over there. Choose an earlier position.")
        record = replay.record | {"components": own_components(replay.match.game, replay.match.setup.components)}
        first, whole, _ = followed(from_data(record, Source(None, Path())), self._experiment)
        before_the_pin = len(whole) - len(replay.moves)
        self._begin(first, whole[: before_the_pin + moves], people, secrets.randbits(62), deal_of(record))

    @action
    def review(self, source: Count | None = None, key: list[Count] | None = None) -> Json:
        """Of a stored game, or else of the one that has just been finished."""
        if source is not None and key is not None:
            replay = self._replay(source, key)
        else:
            record = from_data(self.game.record(), Source(self._stored.records.name, Path()))
            replay = finished_game(record, 1, self._experiment)
        table = analysis.review(replay, jobs=self._cores, progress=_Waiting())
        return {"finding": verdicts(table), "address": self._serve(report.replay_page([replay], reviews=[table]))}

    @action
    def watch(self, deal: Count) -> Json:
        """The game that the table on show plays with this deal."""
        experiment, cell = self._experiment, self._editing.shown[1]
        player = ChunkPlayer(experiment, cell)
        first, moves = player.match.deal(experiment.seed, deal), tuple(player.play_game(deal, 0).moves.tolist())
        *_, last = first.after_each(moves)
        row = {"cell": 0, "deal": deal, "play": 0, "policy": cell.policies[0].name, **last.row()}
        replay = Replay(player.match, first, moves, row, experiment.seed, kept=False)
        return {"address": self._serve(report.replay_page([replay]))}

    def _serve(self, page: str) -> str:
        address = f"review-{len(self.review_pages) + 1}"
        self.review_pages[address] = page
        return address
