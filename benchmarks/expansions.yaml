description: Abilities, side goals and broken rules, for measuring how well the bots use them.
game: tembo
settings: {journey: 12}
variants:
  base: {}
  scare a lion once:
    components:
      house_rules: [{ability: free, uses: 1, effect: [calm chosen, push chosen 2]}]
  the same, only with both lions near:
    components:
      house_rules:
        - {ability: free, uses: 1, if: distance_of_lion <= 1 and distance_of_lioness <= 1, effect: [calm chosen, push chosen 2]}
  buy a cheaper Matriarch once:
    components:
      house_rules: [{ability: free, uses: 1, pay: 2 energy, effect: matriarch_cost - 1}]
  give a card as the action:
    components:
      house_rules: [{ability: action, effect: give_card another}]
  sell a card for a token:
    components:
      house_rules: [{ability: free, pay: card, effect: gain_token 1}]
  borrow 1 energy, and pay 1 at each landmark:
    components:
      counters: {debt: {start: 0, most: 9}}
      house_rules:
        - {ability: free, uses: 3, effect: [debt + 1, gain_energy 1]}
        - {when: landmark, effect: lose_energy debt}
  buy a longer reach once:
    components:
      house_rules: [{ability: free, uses: 1, pay: 2 energy, effect: herd_reach = 2}]
  win by eating all four trees:
    components:
      house_rules: [{when: tree, if: standees = 0, effect: win}]
  win by eating nine trees:
    components:
      house_rules: [{when: tree, if: trees_eaten >= 9, effect: win}]
  tokens sell for more than they cost:
    components:
      house_rules:
        - {ability: free, pay: 2 energy, effect: gain_token 1}
        - {ability: free, pay: 1 token, effect: gain_energy 3}
  gather fruit for tokens, with no card:
    components:
      counters: {fruit: {start: 0, most: 9}}
      house_rules:
        - {ability: action, effect: fruit + 1}
        - {ability: free, pay: 3 fruit, effect: gain_token 1}
  win by gathering nine fruit, with no card:
    components:
      counters: {fruit: {start: 0, most: 9}}
      house_rules:
        - {ability: action, effect: fruit + 1}
        - {when: turn_end, if: fruit >= 9, effect: win}
  push a lion, with no card:
    components:
      house_rules: [{ability: action, effect: push nearest 1}]
