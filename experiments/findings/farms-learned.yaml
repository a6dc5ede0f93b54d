# Do the farms' findings hold for a stronger bot than raider?
game: tembisa-farms
games: 1500
settings: {players: 4}
sweep:
  policy:
    - learned
    - [learned, raider, raider, raider]
    - [{name: learned, never: [attack]}, learned, learned, learned]
