"""Plain Python: `skilled`, but never near a standing lion while there is any other move.

Use it as `policy: policies/lion_shy.py:LionShy`, or as `{name: policies/lion_shy.py:LionShy, berth: 2}`.
"""


class LionShy:
    def __init__(self, berth=1):
        self.berth = berth  # in areas

    def choose(self, view, moves):
        lions = [lion.area for lion in view.lions if lion.standing]

        def is_near(x, y):
            return any(abs(x // 3 - column) + abs(y // 3 - row) <= self.berth for column, row in lions)

        safe = [move for move in moves if not any(is_near(*cell) for cell in move.cells)]
        return max(safe or moves, key=lambda move: move.score_by("skilled"))
