description: In deck III, water gives 1.
game: tembo
games: 500
sweep: {journey: [3, 7, 8, 11]}
variants:
  base: {}
  dry season:
    components:
      house_rules:
        - {name: dry season, if: deck = III, effect: water_gain = 1}
