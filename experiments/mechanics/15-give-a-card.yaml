description: Give a card to another player, as your action. That is also a way to pass, which earns most of its gain.
game: tembo
games: 500
sweep: {journey: [3, 7, 8, 11]}
variants:
  base: {}
  give a card:
    components:
      house_rules:
        - {name: gift, ability: action, effect: give_card another}
