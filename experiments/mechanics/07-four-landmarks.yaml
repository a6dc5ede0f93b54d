description: Any four of the six landmarks open the Destination.
game: tembo
games: 500
sweep: {journey: [3, 7, 8, 11]}
variants:
  base: {}
  four landmarks:
    components:
      house_rules:
        - {name: four landmarks, effect: landmarks_needed = 4}
