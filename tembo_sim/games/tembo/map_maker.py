"""Tembo's journeys, fitted to the contract that `design` searches by."""

from random import Random
from typing import Any

from ruamel.yaml import YAML

from tembo_sim.engine.contract.drawing import Picture
from tembo_sim.engine.contract.editing import STARTER_FILE
from tembo_sim.engine.contract.maps import MapChange, MapMaker
from tembo_sim.engine.core.settings import Setup
from tembo_sim.games.tembo.drawing import sheets
from tembo_sim.games.tembo.editing.starter import starter_files
from tembo_sim.games.tembo.map_making.changes import one_step_changes
from tembo_sim.games.tembo.map_making.distance import distance
from tembo_sim.games.tembo.map_making.features import features
from tembo_sim.games.tembo.map_making.generate import random_journey
from tembo_sim.games.tembo.map_making.plan import FEWEST_BOARDS
from tembo_sim.games.tembo.setup.components import Journey, published_components
from tembo_sim.games.tembo.setup.map_checks import slot_count


class TemboMapMaker(MapMaker):
    setting = "journey"
    second_policies = ("novice", "skilled")  # `novice` is the only bot that does not use `skilled`'s networks

    def known(self, setup: Setup) -> dict[str, Journey]:
        return dict(setup.components.journeys)

    def size(self, drawn: Journey) -> int:
        return slot_count(drawn)

    def sizes(self, setup: Setup) -> range:
        """S1: no board is used twice."""
        if layout := setup.settings.layout:
            return range(max(len(layout), FEWEST_BOARDS), len(layout) + 1)
        return range(FEWEST_BOARDS, len(setup.components.boards) + 1)

    def random(self, like: Journey, size: int, generator: Random) -> Journey:
        return random_journey(like, size, generator)

    def changes(self, drawn: Journey, sizes: range) -> list[MapChange]:
        return one_step_changes(drawn, sizes)

    def distance(self, one: Journey, other: Journey) -> float:
        return distance(one, other)

    def features(self, drawn: Journey) -> list[float]:
        return features(drawn)

    def with_map(self, setup: Setup, name: str, drawn: Journey) -> Setup:
        components = setup.components.model_copy(update={"journeys": setup.components.journeys | {name: drawn}})
        return Setup(setup.settings.changed(journey=name), components)

    def edits(self, name: str, drawn: Journey) -> dict[str, Any]:
        """The journey as `init` would write it, which is a form that the reader accepts."""
        files = starter_files(published_components().model_copy(update={"journeys": {name: drawn}}))
        return {"journeys": YAML(typ="safe").load(files[STARTER_FILE])["components"]["journeys"]["replace"]}

    def picture(self, setup: Setup, name: str, drawn: Journey) -> Picture:
        return sheets.journey(name, drawn, setup.components)
