description: A drought card that costs energy when it is drawn.
game: tembo
games: 500
sweep: {journey: [3, 7, 8, 11]}
variants:
  base: {}
  drought:
    components:
      special_cards:
        drought: {decks: [II, III], rules: [{effect: lose_energy 1}]}
