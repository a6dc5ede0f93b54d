description: A third predator. It chases like a lion, but only the two lions can catch the Matriarch.
game: tembo
games: 500
sweep: {journey: [3, 7, 8, 11]}
variants:
  base: {}
  third predator:
    components:
      predators:
        hyena: {start: destination, catches: false}
