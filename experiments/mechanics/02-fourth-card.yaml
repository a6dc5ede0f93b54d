description: One player holds four cards.
game: tembo
games: 500
sweep: {journey: [3, 7, 8, 11]}
variants:
  base: {}
  fourth card:
    components:
      roles:
        elder: {seats: [0], rules: [{effect: hand_size = 4}]}
