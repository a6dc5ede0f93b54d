# Do Bumuntu's findings hold for a stronger bot than greedy?
game: bumuntu
games: 800
policy: learned
sweep:
  players: 2..5
