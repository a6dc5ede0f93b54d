description: Each landmark gives energy.
game: tembo
games: 500
sweep: {journey: [3, 7, 8, 11]}
variants:
  base: {}
  landmark energy:
    components:
      house_rules:
        - {name: rest stop, when: landmark, effect: gain_energy}
