# Which bot plays like my playtesters? The log gives each game's settings; this file gives the rest, and the bot whose
# dials are fitted.
#   tembo-sim calibrate experiments/questions/calibrate.yaml experiments/questions/simulated-playtests.csv
# Nobody played that log: its 60 games were simulated, to show the format.
game: tembo
games: 10000
policy: skilled
