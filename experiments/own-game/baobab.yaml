# A game of your own: does the first player have an edge, and do more hornets change that?
game: baobab.py:Baobab
games: 1000
sweep:
  players: [2, 4]
  hornets: [4, 8, 12]
