# How sure is this? Each cell plays until its win rate is known to within half a point either way.
# Cells near 50% need about 40,000 games for that, and those near 0% or 100% far fewer.
game: tembo
games: 100000 # the most that a cell may play
target_error: 0.5%
sweep:
  journey: [1, 6, 12]
  support: [0, 5]
