# Is solo as hard as four players, for newcomers and for a practised table?
game: tembo
games: 400
sweep:
  policy: [novice, skilled]
  players: 1..4
  journey: 1..12
