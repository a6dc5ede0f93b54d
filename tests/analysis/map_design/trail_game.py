"""The toy game on a map: a trail of stones. Each stone gives two turns, and adds its height to the goal."""

import numpy as np

from tembo_sim.engine.contract.drawing import Picture
from tembo_sim.engine.contract.maps import MapChange, MapMaker
from tembo_sim.engine.core.settings import Model, Setup, setting
from tests.toy_game import TABLES, Toy, ToySettings

HEIGHTS = range(1, 10)


class Trail(Model):
    stones: tuple[int, ...]


class Trails(Model):
    trails: dict[str, Trail]


class TrailSettings(ToySettings):
    trail: str = setting("5", "the map")


class TrailMaker(MapMaker):
    setting = "trail"
    second_policies = ("random", "careful")

    def known(self, setup):
        return dict(setup.components.trails)

    def size(self, drawn):
        return len(drawn.stones)

    def sizes(self, setup):
        return range(2, 9)

    def random(self, like, size, generator):
        return Trail(stones=generator.choices(HEIGHTS, k=size))

    def changes(self, drawn, sizes):
        stones = drawn.stones
        return [
            MapChange(
                "stone", f"stone {n} moves {step:+}", Trail(stones=(*stones[:n], height + step, *stones[n + 1 :]))
            )
            for n, height in enumerate(stones)
            for step in (-2, -1, 1, 2)
            if height + step in HEIGHTS
        ]

    def distance(self, one, other):
        return 1 - sum(a == b for a, b in zip(one.stones, other.stones, strict=False)) / max(
            map(self.size, (one, other))
        )

    def features(self, drawn):
        return [len(drawn.stones), sum(drawn.stones) / len(drawn.stones)]

    def with_map(self, setup, name, drawn):
        return Setup(setup.settings.changed(trail=name), Trails(trails=setup.components.trails | {name: drawn}))

    def edits(self, name, drawn):
        return {"trails": {name: drawn.model_dump(mode="json")}}

    def picture(self, setup, name, drawn):
        return Picture(name, f"Trail {name}", "<svg></svg>")


class TrailGame(Toy):
    name = "trail"
    settings_model = TrailSettings
    components_model = Trails
    map_maker = TrailMaker()

    def default_components(self):
        return Trails(trails={str(height): Trail(stones=(height,) * 4) for height in range(2, 9)})

    def tables(self, setup):
        stones, settings = setup.components.trails[setup.settings.trail].stones, setup.settings
        return np.array([(settings.players, 2 * len(stones), sum(stones), settings.head_start)], TABLES)
