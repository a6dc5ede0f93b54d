# A co-operative game on a sinking island. How is it lost, at each difficulty?
game: island.py:Island
games: 2000
sweep:
  difficulty: [1, 3]
