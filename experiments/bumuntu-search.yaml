# How well does the generic search play Bumuntu? Each deal is played twice, so that both policies have both seats.
game: bumuntu
games: 200
policy: [ismcts, greedy]
settings: {players: 2}
