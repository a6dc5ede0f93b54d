"""Names for the records that compiled code of every game is given. Each game lays out its own first five."""

from typing import Any

Tables = Any  # a set-up's components and rule numbers, which no rule changes
State = Any  # a whole position
View = Any  # a state with all that one seat cannot know blanked
Moves = Any  # a list of legal moves
ResultRow = Any  # a finished game's columns
FeatureRow = Any  # the named numbers that describe a move or a position to a user's policy
Player = Any  # a seat's policy, generator and memory: a PLAYER
BoundRules = Any  # the addresses of a game's tables and rules: a BOUND_RULES
