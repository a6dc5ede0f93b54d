description: A token lays a lion down.
game: tembo
games: 500
settings: {support_tokens: 2}
sweep: {journey: [3, 7, 8, 11]}
variants:
  base: {}
  scare:
    components:
      house_rules:
        - {name: scare, ability: free, pay: token, effect: calm chosen}
