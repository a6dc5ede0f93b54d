description: Once a game, each player may redraw their hand.
game: tembo
games: 500
sweep: {journey: [3, 7, 8, 11]}
variants:
  base: {}
  redraw:
    components:
      house_rules:
        - {name: fresh hand, ability: free, uses: 1, per: player, effect: redraw}
