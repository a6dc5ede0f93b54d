# How often is the campaign won at each level of support? Its twelve scenarios are assumed, not the printed ones.
#   tembo-sim run experiments/campaign.yaml
game: tembo-campaign
description: Three journeys in a row, with energy and elephants carried over and one loss allowed.
games: 1500              # campaigns in each cell, of two to four games each
seed: 1
settings:
  players: 3
sweep:
  support: 0..5
