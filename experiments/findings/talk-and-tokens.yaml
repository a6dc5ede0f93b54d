# The two tips that need no reading: talk, and use your tokens.
game: tembo
games: 300
settings: {support: 1}
variants:
  published: {}
  no talk: {table_talk: false}
  no tokens: {support_tokens: 0}
sweep:
  policy: [family, skilled]
  journey: 1..12
