description: A card symbol that lays the nearest lion down.
game: tembo
games: 500
sweep: {journey: [3, 7, 8, 11]}
variants:
  base: {}
  trumpet symbol:
    components:
      symbols:
        trumpet: {rules: [{effect: calm nearest}]}
      cards:
        17: {symbol: trumpet}
        26: {symbol: trumpet}
        27: {symbol: trumpet}
        34: {symbol: trumpet}
        39: {symbol: trumpet}
        44: {symbol: trumpet}
