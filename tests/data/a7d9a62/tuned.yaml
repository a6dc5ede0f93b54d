# For all cells, no change gives 86.5% (81.1% to 90.6%) on fresh deals; the target was 85.0%, give or take 15.0
# points. This took 232 games; the full grid has 1,200.
game: tembo
games: 200
settings:
  players: 2
