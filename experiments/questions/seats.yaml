# Does a seat have an edge? How long is a game, and how close?
#   tembo-sim seats experiments/questions/seats.yaml
# What does skill gain against weaker players?
#   tembo-sim ladder experiments/questions/seats.yaml --set games=2000
# `tune` can aim at any mean, such as the first seat's share with two players:
#   tembo-sim tune experiments/questions/seats.yaml --measure win_share_0 --target players=2:50% --move go_again=on,off
game: tembisa-memory
games: 20000
sweep:
  players: 2..4
