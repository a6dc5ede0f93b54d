# A co-operative game on a sinking island. How is it lost, at each difficulty?
game: island.py:Island
games: 200
policy: {name: lookahead, simulations: 20}
sweep:
  difficulty: [1, 3]
