description: One player ignores rough terrain.
game: tembo
games: 500
sweep: {journey: [3, 7, 8, 11]}
variants:
  base: {}
  pathfinder:
    components:
      roles:
        pathfinder: {seats: [0], rules: [{effect: ignore_rough}]}
