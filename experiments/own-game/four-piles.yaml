# A co-operative game of your own: how much does skill matter, and how much harder is it with more players?
game: four_piles.py:FourPiles
games: 100
sweep:
  players: [2, 3]
  policy:
    - random
    - bot.py:greedy
    - {name: lookahead, base: bot.py:greedy}
