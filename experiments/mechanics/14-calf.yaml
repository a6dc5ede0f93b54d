description: A calf travels with the herd, and the game is lost if a lion takes it.
game: tembo
games: 500
sweep: {journey: [3, 7, 8, 11]}
variants:
  base: {}
  calf:
    components:
      pieces:
        calf: {rules: [{when: taken, effect: lose_game}]}
