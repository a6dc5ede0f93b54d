# Which journeys give me the difficulty I want? New ones, the smallest changes to journey 12, and each change's effect.
#   tembo-sim design experiments/questions/design.yaml --target 55% --limit "turns<=35" --out new.yaml
#   tembo-sim design experiments/questions/design.yaml --edit --target 55% --out gentler.yaml
#   tembo-sim design experiments/questions/design.yaml --edit --set games=1000
game: tembo
games: 4000
settings: {players: 3, journey: 12}
