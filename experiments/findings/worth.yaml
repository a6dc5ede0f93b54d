# What is each help and each option worth, and do the open rulings matter?
game: tembo
games: 700
variants:
  published: {}
  one token: {support_tokens: 1}
  one support card: {support_cards: 1}
  one more energy: {start_energy: {add: 1}}
  events: {events: true}
  reorienting: {reorient: true}
  no table talk: {table_talk: false}
  no chase on standing up: {chase_on_standing: false}
  not caught on entry: {caught_on_entry: false}
  all facing north: {facing: [N, N, N]}
sweep:
  journey: 1..12
