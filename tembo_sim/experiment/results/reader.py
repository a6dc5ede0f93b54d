"""A stored run, opened for reading."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from tembo_sim.engine.contract.match import Match
from tembo_sim.engine.contract.policy import PolicySpec
from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.lineup import policy_fingerprint
from tembo_sim.experiment.plan.chunks import KEPT_OF_EACH_OUTCOME, ChunkPlayer, deals_kept
from tembo_sim.experiment.plan.fingerprints import rules_mark
from tembo_sim.experiment.plan.model import Cell, Experiment
from tembo_sim.experiment.plan.serialisation import decode_experiment, stored_bots
from tembo_sim.experiment.plan.spans import plays_a_deal
from tembo_sim.experiment.reading.outputs import spare
from tembo_sim.experiment.results.mended_rows import mended_columns
from tembo_sim.experiment.results.replay import Replay, ReplayError, disagreement
from tembo_sim.experiment.results.stored_game import described_experiment, playable
from tembo_sim.experiment.results.summary import polars_schema, policy_shares, summarise
from tembo_sim.experiment.storage.folder import MANIFEST
from tembo_sim.experiment.storage.game_facts import GameFacts
from tembo_sim.experiment.storage.inventory import take_inventory
from tembo_sim.experiment.storage.manifest import earlier_release, read_manifest
from tembo_sim.experiment.storage.parquet_files import list_files
from tembo_sim.experiment.storage.row_schema import KEY

if TYPE_CHECKING:
    import pandas as pd

_CELLS_AT_HAND = 128  # a sample of games to replay goes round its cells again and again

_MOVES_SCHEMA = {"cell": pl.Int32, "deal": pl.Int64, "play": pl.Int32, "outcome": pl.String, "moves": pl.List(pl.Int32)}


def load(folder: str | Path) -> "Results":
    """Open the folder that a run wrote, finished or not."""
    return Results(Path(folder).expanduser())


def _scan(paths: list[Path], schema: Any) -> pl.LazyFrame:
    if not paths:
        return pl.LazyFrame(schema=schema)
    return pl.scan_parquet([path.resolve() for path in paths], glob=False, hive_partitioning=False)


def _by_key(table: pl.LazyFrame, keys: pl.DataFrame) -> dict[tuple[int, ...], dict[str, Any]]:
    # Bounds let whole files be skipped; the join then picks the rows.
    near = table.filter(pl.col(name).is_between(keys[name].min(), keys[name].max()) for name in KEY)
    wide_key = [pl.col(name).cast(pl.Int64) for name in KEY]
    rows = near.join(keys.lazy(), left_on=wide_key, right_on=KEY, how="semi").collect(engine="streaming")
    return {tuple(row[name] for name in KEY): row for row in rows.iter_rows(named=True)}


class Results:
    """The games that a folder held when it was opened. Make one with `load` or `run`."""

    def __init__(self, folder: Path, experiment: Experiment | None = None) -> None:
        self.folder = folder
        # A live run writes its manifest before any game of a new cell, so read in this order the two agree.
        self._listing = list_files(folder)
        self._manifest = read_manifest(folder)
        self._inventory = take_inventory(self._listing, self._manifest, folder)
        self._earlier_release = earlier_release(self._manifest)
        self._given = experiment
        spare([self._manifest["experiment"]["document"], self._manifest.get("inputs")])
        by_cell = lru_cache(maxsize=_CELLS_AT_HAND)
        self._player = by_cell(lambda cell: ChunkPlayer(self._playable, self._playable.cells[cell]))
        self._match = by_cell(lambda cell: Match(self._playable.game, (c := self._playable.cells[cell]).setup, c.pin))
        self._policy_notices = by_cell(lambda cell: self._policy_changes(self._playable.cells[cell]))

    def __repr__(self) -> str:
        state = "partial, " if self.partial else ""
        return f"<Results in {self.folder}: {state}{self.games_stored:,} games in {len(self.experiment.cells):,} cells>"

    @cached_property
    def experiment(self) -> Experiment:
        """What was played. A cell's number is its index in `cells`."""
        if self._given is not None:
            return self._given
        is_builtin = self._manifest["experiment"]["game"]["source"] is None
        experiment = self._checked(self._decoded if is_builtin else self._described)
        vars(experiment)["inputs"] = tuple(self._manifest.get("inputs", ()))
        return experiment

    @cached_property
    def _playable(self) -> Experiment:
        return playable(self.experiment)

    @cached_property
    def _bots(self) -> dict[str, bytes]:
        return stored_bots(self._manifest["experiment"])

    def _decoded(self) -> Experiment:
        return decode_experiment(self._manifest["experiment"], folder=self.folder)

    def _described(self) -> Experiment:
        facts = GameFacts.model_validate(self._manifest["game_facts"])
        return described_experiment(self._manifest, facts, self.folder, lambda: self._checked(self._decoded))

    def _checked(self, decode: Callable[[], Experiment]) -> Experiment:
        try:
            return decode()
        except InputError:
            raise
        except (LookupError, NameError, TypeError, ValueError) as error:
            problem = f"this file is damaged, or has a game or setting that this version does not know ({error!r})."
            raise InputError(problem, str(self.folder / MANIFEST)) from error

    @property
    def games(self) -> pl.LazyFrame:
        """One row a game, in no set order."""
        games = _scan([part.games for part in self._inventory.parts], polars_schema(self._manifest["columns"]))
        return games.with_columns(**self._mended) if self._mended else games

    @cached_property
    def _mended(self) -> dict[str, pl.Expr]:
        is_builtin = self._manifest["experiment"]["game"]["source"] is None
        return mended_columns(self.experiment) if is_builtin and self._manifest["added_rules"] else {}

    @property
    def games_stored(self) -> int:
        return sum(span.games for span in self._inventory.spans)

    @property
    def games_planned(self) -> int:
        """With a `target_error` that some cells have yet to meet, the most that the run may play."""
        return sum(self._planned_by_cell)

    @cached_property
    def _target_met(self) -> dict[int, int]:
        return {int(cell): deals for cell, deals in self._manifest["progress"]["target_met"].items()}

    @cached_property
    def _planned_by_cell(self) -> list[int]:
        experiment = self.experiment
        return [
            self._target_met.get(number, experiment.games) * plays_a_deal(experiment, cell)
            for number, cell in enumerate(experiment.cells)
        ]

    @cached_property
    def _partial_cells(self) -> list[bool]:
        stored: Counter[int] = Counter()
        for span in self._inventory.spans:
            stored[span.cell] += span.games
        return [stored[number] < planned for number, planned in enumerate(self._planned_by_cell)]

    @property
    def partial(self) -> bool:
        """Whether games are missing: the run is still going, was stopped, or has a damaged file."""
        return any(self._partial_cells)

    @property
    def notices(self) -> list[str]:
        """What a reader of these results should be told first."""
        found = [f"{path} is cut short or damaged, and is left out." for path in self._listing.damaged]
        strays = [*self._inventory.foreign, *self._listing.others]
        if strays:
            more = f" and {len(strays) - 1:,} more" if len(strays) > 1 else ""
            found.append(f"Left out as no part of this run: {strays[0]}{more}. Other programs would count such files.")
        found += self._inventory.missing_notices()
        if self.partial:
            most = "" if self.experiment.target_error is None else "at most "
            counts = f"{self.games_stored:,} of {most}{self.games_planned:,} games"
            advice = "Run the same experiment again to finish it."
            if self._earlier_release:
                advice = f"Only {self._earlier_release} can finish it. To play it afresh, run it with --restart."
            found.append(f"This run is partial: {counts}. {advice}")
        return found

    def summary(self) -> pl.DataFrame:
        """A row a cell: the win rate, or each seat's win share, with 95% intervals, and the share of each outcome."""
        table = summarise(self.games, self.experiment)
        if self.experiment.target_error is not None:
            reasons = [
                None if partial else "target_error" if number in self._target_met else "games"
                for number, partial in enumerate(self._partial_cells)
            ]
            table = table.with_columns(stopped_by=pl.Series(reasons, dtype=pl.String))
        return table.with_columns(partial=pl.Series(self._partial_cells))

    def policy_shares(self) -> pl.DataFrame:
        """In a competitive game, a row for each policy in each cell: the win share of a seat that it holds."""
        if self.experiment.game.cooperative:
            raise InputError(f"{self.experiment.game.name} is co-operative, so its policies win or lose together.")
        return policy_shares(self.games, self.experiment)

    def to_pandas(self) -> "pd.DataFrame":
        """Every game, in memory and in key order."""
        return self.games.sort(KEY).collect().to_pandas()

    @property
    def _moves(self) -> pl.LazyFrame:
        named = {part.moves for part in self._inventory.parts}
        return _scan([path for path in self._listing.moves if path in named], _MOVES_SCHEMA)

    def kept(self) -> pl.DataFrame:
        """`cell`, `deal`, `play` and `outcome` of the games whose moves are stored, in key order."""
        # A run may store a few more than it promises, depending on the order in which its chunks finished.
        first_of_outcome = pl.int_range(pl.len()).over("cell", "outcome") < KEPT_OF_EACH_OUTCOME
        promised = first_of_outcome | (pl.col("deal") < deals_kept(self.experiment))
        return self._moves.drop("moves").sort(KEY).filter(promised).collect()

    def replay(self, cell: int, deal: int, play: int = 0) -> Replay:
        """Play one game through, from its kept moves or else from its seed, and check it against its row."""
        return next(self.replays(pl.DataFrame({"cell": [cell], "deal": [deal], "play": [play]})))

    def replays(self, games: pl.DataFrame) -> Iterator[Replay]:
        """As `replay`, for each row of a table with `cell`, `deal` and `play`. The files are read only once."""
        keys = games.select(KEY).cast(pl.Int64)
        rows, moves = (_by_key(table, keys) for table in (self.games, self._moves))
        for key in keys.iter_rows():
            if key not in rows:
                raise InputError("there is no game with cell {}, deal {} and play {}.".format(*key), str(self.folder))
            yield self._replay(rows[key], moves[key]["moves"] if key in moves else None)

    def _replay(self, row: Mapping[str, Any], kept_moves: Sequence[int] | None) -> Replay:
        cell, deal, play, kept = row["cell"], row["deal"], row["play"], kept_moves is not None
        experiment, planned = self._playable, self._playable.cells[cell]
        notices = self._rules_changes() + ([] if kept else self._policy_notices(cell))
        match = self._match(cell)
        moves = tuple(self._player(cell).play_game(deal, play).moves.tolist() if kept_moves is None else kept_moves)
        first = match.deal(experiment.seed, deal)
        problem = disagreement(first, moves, row)
        if problem is not None:
            advice = [] if kept else ["Only games whose moves were kept replay without their policy."]
            if self._earlier_release and not kept:
                advice.insert(0, f"It was played by {self._earlier_release}, whose bots differ in places from today's.")
            what = f"cell {cell}, deal {deal}, play {play} does not replay as it was stored: {problem}."
            raise ReplayError(" ".join([what, *notices, *advice]), str(self.folder))
        playing = (*planned.policies, *self._policies)
        return Replay(match, first, moves, row, experiment.seed, kept, tuple(notices), None, playing, self._rules_mark)

    @cached_property
    def _rules_mark(self) -> int | str:
        return rules_mark(self._playable)

    @cached_property
    def _policies(self) -> list[PolicySpec]:
        return self._playable.policies

    def _rules_changes(self) -> list[str]:
        then, now = self._manifest["rules_version"], self._playable.game.rules_version
        return [] if then == now else [f"The rules have changed since this run, from version {then} to {now}."]

    def _policy_changes(self, cell: Cell) -> list[str]:
        game, found = self._playable.game, []
        for label, spec in {spec.label: spec for spec in cell.policies}.items():
            code = spec.innermost
            if code.name not in game.policies and not code.files and code.instance is None:
                raise ReplayError(
                    f"policy {label} was a Python object, which a run does not store, so only games whose moves were "
                    "kept can be replayed.",
                    str(self.folder),
                )
            stored = self._manifest["policy_fingerprints"].get(label)
            if not self._earlier_release and stored != policy_fingerprint(game, spec):
                found.append(f"Policy {label} has changed since this run.")
        return found
