# Fitted to playtests.csv. Read 12 games, 4 won, in 1 set-up: support 2. Taken from the experiment: players 2,
# journey 1. Other settings have their defaults. The simplest bot that fits the playtesters is skilled if it
# picks good moves, but not always the best (imprecision between 0 and 0.97). Other kinds of weakness fit too:
# imprecision could be 0; overlooks_lions, neglects_food, ignores_deck, ignores_next_player, hoards_tokens and
# wastes_tokens could be 0.5 or more. In their 12 games the win rate was 33.3%, and that bot's is 35.1%. The
# kind of weakness is unknown: tables that are weak in other ways fit as well. Fitting causes of loss or game
# records would tell. So few games tell little: their true figure could be anything from 13.8% to 60.9%, and it
# would take 48 games to halve that doubt.
policy:
  name: skilled
  version: 2
  imprecision: 0.892
  overlooks_lions: 0.0
  neglects_food: 0.0
  ignores_deck: 0.0
  ignores_next_player: 0.0
  hoards_tokens: 0.0
  wastes_tokens: 0.0
  plausible:
  - imprecision: 0.81
    overlooks_lions: 0.107
    neglects_food: 0.302
    ignores_deck: 0.0
    ignores_next_player: 0.0
    hoards_tokens: 0.0
    wastes_tokens: 0.125
  - imprecision: 0.616
    overlooks_lions: 0.0
    neglects_food: 0.628
    ignores_deck: 0.4
    ignores_next_player: 0.508
    hoards_tokens: 0.601
    wastes_tokens: 0.217
  - imprecision: 0.815
    overlooks_lions: 0.756
    neglects_food: 0.333
    ignores_deck: 0.639
    ignores_next_player: 0.0
    hoards_tokens: 0.016
    wastes_tokens: 0.444
  - imprecision: 0.385
    overlooks_lions: 0.0
    neglects_food: 0.787
    ignores_deck: 0.0
    ignores_next_player: 0.652
    hoards_tokens: 0.098
    wastes_tokens: 0.331
  - imprecision: 0.925
    overlooks_lions: 0.343
    neglects_food: 0.0
    ignores_deck: 0.0
    ignores_next_player: 0.0
    hoards_tokens: 0.67
    wastes_tokens: 0.402
  - imprecision: 0.521
    overlooks_lions: 0.962
    neglects_food: 0.495
    ignores_deck: 0.0
    ignores_next_player: 0.368
    hoards_tokens: 0.0
    wastes_tokens: 0.105
  - imprecision: 0.803
    overlooks_lions: 0.0
    neglects_food: 0.0
    ignores_deck: 0.755
    ignores_next_player: 0.466
    hoards_tokens: 0.0
    wastes_tokens: 0.732
  - imprecision: 0.263
    overlooks_lions: 0.0
    neglects_food: 0.997
    ignores_deck: 0.0
    ignores_next_player: 0.0
    hoards_tokens: 0.684
    wastes_tokens: 0.0
