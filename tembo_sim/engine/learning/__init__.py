"""A bot that learns any game by playing against itself.

A game's `inputs` say where the numbers of a position lie. To decide, the bot plays each legal move on a sample of its
view and notes what `changes`. A `network` values the position after each move, and adds a preference of its own.
`self_play` plays it against itself, `gradients` works out how it should move, and `training` moves it.
A game that has a network of its own shares the `loop`, the `advantages` and the optimisers, `adam` and `shampoo`.
"""
