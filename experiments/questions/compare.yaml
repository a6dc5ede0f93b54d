# Did my change matter? Each variant plays the same deals as the first, so small differences show.
#   tembo-sim compare experiments/questions/compare.yaml
# Is it the change, or the bot?
#   tembo-sim compare experiments/questions/compare.yaml --robust --rung novice --rung skilled --weaknesses --set games=4000
game: tembo
games: 10000
settings: {players: 3, support: 1}
sweep:
  journey: [1, 5, 9]
variants:
  published: {}
  more energy: {start_energy: {add: 2}}
  gentler doubles: {double_cost: 4}
  lions wait: {chase_on_standing: false}
