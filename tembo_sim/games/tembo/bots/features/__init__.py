"""The numbers that the networks take, about a position and about each move.

`survey` works out what all the moves of a decision share. `pruning` picks the moves worth scoring, `describe` fills
in the features that `move` defines, and `position` writes those of the position. The rest supply these.
"""
