description: An easy mode for a first game.
settings:
  start_energy: {add: 2}
components:
  house_rules:
    - {when: double, effect: cost, amount: 2, uses: 1}  # the first double costs 2
    - {when: landmark, effect: calm_lions}              # each landmark calms the lions
