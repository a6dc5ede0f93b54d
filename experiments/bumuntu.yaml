# Does a seat have an edge, how long is a game, and do food, the Lion ruling and the set of animals matter?
#   tembo-sim run experiments/bumuntu.yaml
#   tembo-sim seats results/bumuntu
game: bumuntu
description: Seats, length and the worth of each mechanism, at every player count.
games: 5000
seed: 1
policy: greedy
sweep:
  players: 2..5
variants:
  base: {}
  no_food: {food_per_tile: 0}
  short_pull: {lion_pull: 1}             # the other reading of the Lion
  advanced:                              # with the two animals that the beginners' set leaves out
    animals: [chimpanzee, tarantula, lion, crocodile, black_mamba, elephant, flamingo, rhinoceros]
