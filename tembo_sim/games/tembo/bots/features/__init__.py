"""The numbers that the networks take, about a position and about each move.

`survey` works out what all the moves of a decision share. `pruning` picks the moves worth scoring, `describe` fills
in the features that `move` defines, and `position` writes those of the position. The other modules serve these.

Words used throughout:

- A *goal* is a landmark or the Destination, and the *tour* is the order in which the goals left are best visited.
- The *way left*, or just `way`, is the walking cost of that tour. The herd's *front* is its cell with the least way.
- A *spot* is one of an area's nine cells. A *scene* is the 7 x 7 cells round a move.
- A *prize* is a space that yields something when it is covered: water, a tree or purple.
- A *call* is a move of the Matriarch, whether chosen or forced by a double.
- The *followers* are the two seats that play next.
"""
