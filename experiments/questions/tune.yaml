# What gives me the difficulty I want? One mode for each star rating, shared by its four journeys.
#   tembo-sim tune experiments/questions/tune.yaml \
#       --target stars=1:70% --target stars=2:55% --target stars=3:40% \
#       --move support=0..5 --move start_energy=-3..+3 --move double_cost=3..7 \
#       --worst 20% --limit "early_loss<=15%"
game: tembo
games: 2000
settings: {players: 3}
sweep:
  journey: 1..12
