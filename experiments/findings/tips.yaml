# Which of the rulebook's tips hold? Each bot plays as usual, leans away from a tip, or leans towards it.
# `lean` is on the scale of the scores, on which the best move is 1 above the average one.
game: tips.py:WithTips
games: 300
settings: {support: 1}
sweep:
  policy:
    - family
    - name: family
      tip: &tips [engage the lions, place single elephants, do not rush, group the trees, risk a double]
      lean: [-0.15, 0.15]
    - skilled
    - {name: skilled, tip: *tips, lean: [-0.15, 0.15]}
  journey: 1..12
