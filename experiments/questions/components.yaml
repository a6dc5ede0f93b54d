# Which components swing the game? Cards, boards, events and the timing of the deck, as the deal decided them.
#   tembo-sim effects experiments/questions/components.yaml
# What is each card worth against a typical one, and what is a longer deck worth?
#   tembo-sim cards experiments/questions/components.yaml --set games=3600
game: tembo
games: 150000
settings: {journey: 5, players: 3, support: 2, events: true}
