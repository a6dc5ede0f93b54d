"""What the page can do at the table: start a game, play it, and look through stored ones."""

import secrets
from pathlib import Path
from typing import Annotated

from pydantic import Field

from tembo_sim import analysis, report
from tembo_sim.engine.contract.match import Match, Position
from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.core.rules import Move
from tembo_sim.experiment.reading.limits import MAX_GAMES
from tembo_sim.experiment.reading.nodes import Source, from_data
from tembo_sim.experiment.reading.records import own_components
from tembo_sim.experiment.results.records import finished_game, followed
from tembo_sim.experiment.results.replay import Replay, rules_mark
from tembo_sim.workbench.editing.actions import Editing
from tembo_sim.workbench.jobs import Silent, problem_words
from tembo_sim.workbench.part import Json, Part, action
from tembo_sim.workbench.playing.hand_game import HandGame, Progress
from tembo_sim.workbench.playing.page import game_page, stored_page
from tembo_sim.workbench.playing.stored import StoredGames
from tembo_sim.workbench.unsaved import Unsaved

Count = Annotated[int, Field(ge=0, lt=MAX_GAMES)]
People = dict[int, Annotated[str, Field(max_length=60)]]  # the seats that are played by hand, with any names

_FILE = "game.json"


class Playing(Part):
    """A new game has the set-up and the table that are on show in `editing`, and then keeps them."""

    def __init__(self, editing: Editing, unsaved: Unsaved, stored: StoredGames, cores: int | None) -> None:
        super().__init__()
        self._editing, self._unsaved, self._stored, self._cores = editing, unsaved, stored, cores
        self._kept, self.review_page = unsaved.read(_FILE, Progress), ""
        self._game: HandGame | None = None

    @property
    def game(self) -> HandGame:
        if self._game is None:
            raise InputError("no game is under way. Start one.")
        return self._game

    def publish(self) -> None:
        problem = "" if self._game is None else self._keep(self._game)
        game = self._game and game_page(self._game)
        self._show({"game": game, "problem": problem, "records": self._stored.records.name})

    def _keep(self, game: HandGame) -> str:
        """Says what went wrong if a finished game cannot be recorded. It is kept all the same."""
        progress = game.progress
        progress.record = game.record()
        self._unsaved.write(_FILE, progress)
        if game.position.over and not progress.is_recorded:
            try:
                self._stored.add(progress.record)
            except (InputError, OSError) as error:
                return f"The game is not recorded yet. {problem_words(error, with_place=True)} Reload to try again."
            progress.is_recorded = True
            self._unsaved.write(_FILE, progress)
        return ""

    @action
    def resume(self) -> None:
        """A game that was kept is taken up only now, since that may need compiling."""
        experiment, cell = self._editing.shown
        if self._game is None and self._kept is not None:
            try:
                self._game = HandGame.resumed(self._kept, experiment, cell.policies[0])
            except InputError as error:
                self.publish()
                raise InputError(f"the game that was under way cannot be taken up: {error.problem}") from error

    def _begin(self, first: Position, stored: tuple[Move, ...], people: People, seed: int) -> None:
        policies = self._editing.shown[1].policies
        self._game = HandGame.begun(first, stored, (policies * first.match.seats)[: first.match.seats], people, seed)
        self._game.progress.rules = rules_mark(self._editing.shown[0])

    @action
    def start(self, people: People, deal: Count | None = None) -> None:
        """A numbered deal is the one that a run plays."""
        experiment, cell = self._editing.shown
        match = Match(experiment.game, cell.setup)
        first = match.deal(secrets.randbits(62), 0) if deal is None else match.deal(experiment.seed, deal)
        notation = match.game.notation
        first = notation.first_position(match, notation.deal_summary(first))  # just as it will be after a restart
        self._begin(first, (), people, secrets.randbits(62) if deal is None else deal)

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
        first, whole, _ = followed(from_data(record, Source(None, Path())), self._editing.shown[0])
        before_the_pin = len(whole) - len(replay.moves)
        self._begin(first, whole[: before_the_pin + moves], people, secrets.randbits(62))

    @action
    def review(self, source: Count | None = None, key: list[Count] | None = None) -> Json:
        """Of a stored game, or else of the one that has just been finished."""
        if source is not None and key is not None:
            replay = self._replay(source, key)
        else:
            record = from_data(self.game.record(), Source(self._stored.records.name, Path()))
            replay = finished_game(record, 1, self._editing.shown[0])
        table = analysis.review(replay, jobs=self._cores, progress=Silent())
        self.review_page = report.replay_page([replay], reviews=[table])
        return {"finding": analysis.describe_review(table)}
