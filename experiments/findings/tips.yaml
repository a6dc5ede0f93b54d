# Which of the rulebook's tips hold? Each bot plays as usual, leans away from a tip (-3), or leans towards it (+3).
game: tips.py:WithTips
games: 300
settings: {support: 1}
sweep:
  policy:
    - family
    - name: family
      tip: &tips [engage the lions, place single elephants, do not rush, group the trees, risk a double]
      lean: [-3, 3]
    - skilled
    - {name: skilled, tip: *tips, lean: [-3, 3]}
  journey: 1..12
