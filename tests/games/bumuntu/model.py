"""Bumuntu in slow, plain Python, straight from the numbered rules. It shares no code with the kernels."""

from collections import Counter
from functools import cache
from itertools import product

STRAIGHT = [(-1, 0), (0, 1), (1, 0), (0, -1)]
DIAGONAL = [(-1, 1), (1, 1), (1, -1), (-1, -1)]
DIRECTIONS = STRAIGHT + DIAGONAL


def go(cell, direction, distance=1):
    return cell[0] + direction[0] * distance, cell[1] + direction[1] * distance


def around(cell):
    return sorted(go(cell, direction) for direction in DIRECTIONS)


def text(cell):
    return f"{cell[0]},{cell[1]}"


class Model:
    """Made from a readable view. Each method that lists options gives `{text: the pawns afterwards}`, in order."""

    def __init__(self, settings, view):
        self.settings, self.view, self.seat, self.tiles = settings, view, view.seat, view.tiles
        self.cells = list(product(range(settings.board_size), repeat=2))
        self.pawns = [player.pawn for player in view.players]
        self.here = self.pawns[self.seat]
        self.walks, self.lead_with = cache(self._walks), cache(self.lead)
        self.opponents = {cell: seat for seat, cell in enumerate(self.pawns) if seat != self.seat}

    def free(self, cell):
        return 0 <= min(cell) <= max(cell) < self.settings.board_size and cell not in self.opponents

    def anchored(self, cell):
        return cell in self.tiles and self.tiles[cell].animal == "elephant"

    def _walks(self, origin, longest):
        """The length of the shortest walk to each cell within reach, the origin included."""
        lengths, edge = {origin: 0}, {origin}
        for length in range(1, min(longest, len(self.cells)) + 1):
            edge = {step for cell in edge for step in around(cell) if self.free(step) and step not in lengths}
            lengths |= dict.fromkeys(edge, length)
        return lengths

    def clear(self, origin, direction, distance):
        return all(self.free(go(origin, direction, step)) for step in range(1, distance + 1))

    # Each animal yields (the mover's last cell, what the move's text adds, the opponents' new cells).

    def giraffe(self, origin):
        return ((cell, "", {}) for cell in self.walks(origin, self.settings.giraffe_walk))

    def tarantula(self, origin):
        return ((cell, "", {}) for cell in self.walks(origin, self.settings.tarantula_walk))

    def _lines(self, origin, directions, distances):
        return ((go(origin, *way), "", {}) for way in product(directions, distances) if self.clear(origin, *way))

    def zebra(self, origin):
        return self._lines(origin, STRAIGHT, range(1, 8))

    def chimpanzee(self, origin):
        return self._lines(origin, DIAGONAL, range(1, 8))

    def elephant(self, origin):
        return self._lines(origin, DIRECTIONS, [self.settings.elephant_distance])

    def lion(self, origin):
        distance, pull = self.settings.lion_distance, self.settings.lion_pull
        for direction, (start, seat) in product(DIRECTIONS, self.opponents.items()):
            end, path = go(origin, direction, distance), [go(start, direction, step + 1) for step in range(pull)]
            both_clear = self.clear(origin, direction, distance) and self.clear(start, direction, pull)
            if both_clear and end not in path and not self.anchored(start):
                yield end, f" pull P{seat}", {seat: path[-1]}

    def crocodile(self, origin):
        for cell in self.walks(origin, self.settings.crocodile_walk - 1):
            for end in around(cell):
                if self.free(end):
                    yield end, "", {}
                elif end in self.opponents and not self.anchored(end):
                    for sent in filter(self.free, around(end)):
                        yield end, f" send {text(sent)}", {self.opponents[end]: sent}

    def black_mamba(self, origin):
        for end in self.walks(origin, self.settings.black_mamba_walk):
            pushes = ((go(end, direction), go(end, direction, 2)) for direction in DIRECTIONS)
            scared = [(cell, away) for cell, away in pushes if cell in self.opponents and not self.anchored(cell)]
            yield end, "", {self.opponents[cell]: away for cell, away in scared if self.free(away)}

    def flamingo(self, origin):
        for cell, tile in self.tiles.items():
            if tile.animal == "flamingo" and cell not in self.opponents:
                yield from ((end, "", {}) for end in around(cell) if self.free(end))

    def rhinoceros(self, origin):
        for direction in DIRECTIONS if self.settings.rhino_diagonal else STRAIGHT:
            rhino, others = origin, dict(self.opponents)
            while True:
                line = []
                while go(rhino, direction, len(line) + 1) in others:
                    line.append(go(rhino, direction, len(line) + 1))
                if any(map(self.anchored, line)) or go(rhino, direction, len(line) + 1) not in self.cells:
                    break
                rhino = go(rhino, direction)
                others = {go(cell, direction) if cell in line else cell: seat for cell, seat in others.items()}
            yield rhino, "", {seat: cell for cell, seat in others.items()}

    def _moved(self, end, others=()):
        return list((dict(enumerate(self.pawns)) | {self.seat: end} | dict(others)).values())

    def animal_moves(self, origin):
        if origin not in self.tiles:
            return {}
        animal = self.tiles[origin].animal
        found = sorted(getattr(self, animal)(origin), key=lambda move: move[:2])
        return {f"{animal} {text(end)}{more}": self._moved(end, moved) for end, more, moved in found if end != origin}

    def place(self):
        ring = [cell for cell in self.cells if {0, self.settings.board_size - 1} & {*cell}]
        return {f"place {text(cell)}": self._moved(cell) for cell in ring if self.free(cell)}

    def food(self):
        cells = sorted(set(self.walks(self.here, self.view.players[self.seat].food)) - {self.here})
        return {"stay": self.pawns} | {f"walk {text(cell)}": self._moved(cell) for cell in cells}

    def move(self):
        steps = {f"step {text(cell)}": self._moved(cell) for cell in around(self.here) if self.free(cell)}
        return steps | self.animal_moves(self.here) or {"pass": self.pawns}

    def shift(self, origin):
        cells = [cell for cell in self.cells if cell not in self.pawns and cell != origin]
        pairs = product((cell for cell in cells if cell in self.tiles), [c for c in cells if c not in self.tiles])
        return dict.fromkeys(["decline", *(f"shift {text(a)} {text(b)}" for a, b in pairs)], self.pawns)

    def swap(self):
        return dict.fromkeys(["decline", *(f"swap {slot}" for slot in range(1, 8))], self.pawns)

    def options(self, origin):
        return self.shift(origin) if self.view.decision == "shift" else getattr(self, self.view.decision)()

    def _prize(self, prize, counts):
        if "per" in prize:
            return [int(prize.split()[0]) * count for count in counts]
        gold, silver = map(int, prize.split("/"))
        most, second = [*sorted(set(counts) - {0}, reverse=True), None, None][:2]
        if counts.count(most) > 1:
            return [silver * (count == most) for count in counts]
        runner_up = silver if counts.count(second) == 1 else self.settings.tied_second
        return [gold * (count == most) + runner_up * (count == second) for count in counts]

    def scores(self, extra=(), favor=None):
        """With `extra`, a tile, added to the mover's collection."""
        held = [Counter(**player.tiles, nkisi=player.nkisi, yowa=player.yowa) for player in self.view.players]
        held[self.seat].update(extra)
        prizes = [*zip(self.settings.slots, favor or self.view.favor, strict=True), (self.settings.yowa, "yowa")]
        parts = [self._prize(prize, [tiles[name] for tiles in held]) for prize, name in prizes]
        parts.append([self.settings.nkisi[min(tiles["nkisi"], len(self.settings.nkisi) - 1)] for tiles in held])
        return [sum(points) for points in zip(*parts, strict=True)]

    def lead(self, extra=(), favor=None):
        scores = self.scores(extra, favor)
        return scores.pop(self.seat) - max(scores)

    def worth(self, cell):
        return self.lead_with(self.tiles.get(cell, ())) - self.lead_with(())

    def _greedy_key(self, option, end):
        kind, favor = option.split()[0], list(self.view.favor)
        if kind == "swap":
            slot = int(option[-1])
            favor[slot - 1], favor[slot] = favor[slot], favor[slot - 1]
        if kind in ("swap", "decline"):
            return (self.lead(favor=favor),)
        if kind in ("stay", "walk"):
            usable = bool(self.animal_moves(end))
            return usable, -self.walks(self.here, 64)[end], self.worth(end)
        goals = [cell for cell in self.tiles if cell not in self.pawns]
        nearest = min((max(abs(end[0] - row), abs(end[1] - column)) for row, column in goals), default=0)
        return (self.worth(end),) if kind == "place" else (kind != "step", -nearest, self.worth(end))

    def greedy(self):
        """The options that greedy may pick while it is patient."""
        if self.view.decision == "shift":
            return {"decline"}
        keys = {option: self._greedy_key(option, pawns[self.seat]) for option, pawns in self.options(None).items()}
        best = max(keys.values())
        return {option for option, key in keys.items() if key == best}
