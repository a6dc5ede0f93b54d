# How does each kind of table lose, by journey and support? The kinds of table are assumed.
game: tembo
games: 400
sweep:
  policy: [first_game, family, regulars, skilled]
  journey: 1..12
  support: 0..5
