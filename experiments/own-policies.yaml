# The three example policies of policies/, beside the built-in ones, on the same deals.
game: tembo
games: 300
settings: {journey: 1}
sweep:
  policy:
    - novice
    - ../policies/linear.py:Linear
    - ../policies/forager.py:forager
    - ../policies/lion_shy.py:LionShy
    - skilled
  support: [0, 5]
