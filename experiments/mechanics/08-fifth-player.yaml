description: A fifth player, whose elephants and energy are assumed.
game: tembo
games: 500
sweep: {journey: [3, 7, 8, 11]}
variants:
  base: {}
  fifth player:
    settings: {players: 5}
    components:
      cards:  # twelve starting cards would deal only two each, and the other five would come out of the deck
        add:
          - {id: 50, deck: starting, face: .oG/o.G/.w., footprint: pair_across, symbol: paw}
          - {id: 51, deck: starting, face: .xw/Gx./G.., footprint: corner, symbol: rotate}
          - {id: 52, deck: starting, face: .o./B.w/Bo., footprint: pair_across, symbol: paw}
