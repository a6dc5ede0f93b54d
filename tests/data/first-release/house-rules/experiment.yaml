# tembo-sim 0.1.0 (commit a7d9a62) played `run/` from this file, and `extended.csv` from it with `games: 6`.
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
