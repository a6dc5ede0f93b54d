# Which knob is strongest? One step of every numeric setting, on the same deals.
#   tembo-sim knobs experiments/questions/knobs.yaml
# Or only what a support card, a token and a point of energy are worth:
#   tembo-sim knobs experiments/questions/knobs.yaml --knob support_cards --knob support_tokens --knob start_energy
game: tembo
games: 1800
settings: {players: 3, support: 1}
sweep:
  journey: [1, 5, 9]
