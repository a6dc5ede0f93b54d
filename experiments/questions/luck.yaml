# Skill or luck? Eight plays of each deal split the variance between the deal and the play.
#   tembo-sim luck experiments/questions/luck.yaml
# The gain from each rung of the ladder:
#   tembo-sim ladder experiments/questions/luck.yaml --set plays=1 --search-games 60
# The best and worst board set-ups, confirmed on fresh shuffles:
#   tembo-sim setups experiments/questions/luck.yaml --set plays=1
game: tembo
games: 10000
plays: 8
policy: {name: skilled, mistakes: 0.02} # without chance of its own, a bot plays a deal the same way every time
settings: {journey: 5, players: 3, support: 1}
