description: While energy is 3 or less, trees give 1 more.
game: tembo
games: 500
sweep: {journey: [3, 7, 8, 11]}
variants:
  base: {}
  hunger:
    components:
      house_rules:
        - {name: hunger, if: energy <= 3, effect: tree_energy + 1}
