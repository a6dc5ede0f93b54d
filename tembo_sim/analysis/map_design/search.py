"""What the two searches share: the maps that have been tried, and those that were then confirmed."""

from collections.abc import Iterable, Sequence
from itertools import islice

from tembo_sim.analysis.map_design.space import Space
from tembo_sim.analysis.tuning.candidates import Candidate, nearest_first
from tembo_sim.analysis.tuning.racing import Race
from tembo_sim.engine.contract.maps import Map, MapChange


class Search:
    """Its race is `apart`, since maps that were bred on the same few deals would come to suit those deals.

    That leaves the experiment's own deals to confirm on, and so `run` gives the same figures.
    """

    def __init__(self, space: Space, race: Race, wanted: int, most_maps: int) -> None:
        self.space, self.race, self.wanted, self.most_maps = space, race, wanted, most_maps
        self.tried: list[Candidate] = []
        self.confirmed: dict[Map, Candidate] = {}  # whether they passed or not
        self.seen = {space.own}

    @property
    def answers(self) -> list[Candidate]:
        return [candidate for candidate in self.confirmed.values() if candidate.miss <= 0]

    @property
    def has_room(self) -> bool:
        return len(self.tried) < self.most_maps

    def enter(self, modes: Iterable[tuple[MapChange, ...]]) -> list[Candidate]:
        room = self.most_maps - len(self.tried)
        entered = self.race.enter(list(islice(self.space.candidates(modes, self.seen), room)))
        self.tried += entered
        return entered

    def confirm(self, candidate: Candidate) -> Candidate:
        if (drawn := self.space.map_of(candidate)) not in self.confirmed:
            self.confirmed[drawn] = self.race.on_deals(candidate, range(self.space.experiment.games))
        return self.confirmed[drawn]

    def confirm_closest(self, candidates: Sequence[Candidate]) -> None:
        for closest in self.race.closest(candidates):
            self.confirm(closest)

    def outcome(self) -> list[Candidate]:
        """The answers or, if there is none, the closest map."""
        return self.answers or nearest_first(self.confirmed.values())[:1]
