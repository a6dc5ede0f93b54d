# Fitted to playtests.csv. The playtesters play like skilled with 20.6% of its moves made at random (13.8% to
# 29.7%). In their 12 games the win rate was 33.3%, and that bot's is 33.3%. So few games tell little: their
# true figure could be anything from 11.4% to 61.8%, and it would take 48 games to halve that doubt.
policy:
  name: skilled
  mistakes: 0.2061
  mistakes_interval: [0.1381, 0.2971]
