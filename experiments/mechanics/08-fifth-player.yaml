description: A fifth player, whose elephants and energy are assumed.
game: tembo
games: 500
sweep: {journey: [3, 7, 8, 11]}
variants:
  base: {}
  fifth player:
    settings: {players: 5}
