# Skill or luck, and what are food and swaps worth? Each line-up's first policy plays one greedy, in both seats.
#   tembo-sim run experiments/bumuntu-skill.yaml
game: bumuntu
description: Weaker and restricted players against greedy.
games: 2000
seed: 1
settings: {players: 2}
sweep:
  policy:
    - [random, greedy]
    - [{name: greedy, mistakes: 0.1}, greedy]
    - [{name: greedy, never: [food]}, greedy]
    - [{name: greedy, never: [swap]}, greedy]
