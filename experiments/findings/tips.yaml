# Which of the rulebook's tips hold? A bot leans away from each (-3), plays as usual (0), or leans towards it (+3).
game: tips.py:WithTips
games: 300
settings: {support: 1}
sweep:
  policy: [family, skilled]
  tip: [engage the lions, place single elephants, do not rush, group the trees, risk a double]
  lean: [-3, 0, 3]
  journey: 1..12
