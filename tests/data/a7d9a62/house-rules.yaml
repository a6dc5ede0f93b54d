# `runs/house-rules` was played from this file.
game: tembo
games: 3
keep_moves: 1
sweep: {policy: [novice, skilled]}
settings: {events: true}
components:
  house_rules:
    - {when: landmark, effect: rest, amount: 1}
    - {when: double, effect: cost, amount: 2, uses: 1}
    - {when: card, card: 20, effect: calm_lions}
    - {when: chase, effect: gain_token}
    - {when: build, effect: water, amount: 4}
