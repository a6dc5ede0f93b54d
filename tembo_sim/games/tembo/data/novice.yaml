# What `novice` likes, in points. It plays the move with the most, after noise. An open space is 4 of way.

# Covering spaces, with elephants or with the Matriarch
way_gained: 1.0
detour: -0.3
purple: 5             # for each purple space
landmark: 6           # for finishing one
energy: 8
half_tree: 3          # for each point of energy in a tree left half covered
elephant_placed: -1
elephant_gained: 1

# Building
build: 10
build_way_gained: 0.5
build_distance: -0.25        # for the walk to the card
build_crossing: -0.3         # for how long a route across it would be
build_tree: 2                # for each point of energy in an edible tree beside the herd
build_elephant_gained: 0.8

# Playing a Matriarch card
call: -2
call_herd: 0.6               # for each space that elephants cover
call_standees_down: 2
call_energy_after: 0.3
starving: -100

# Everything else
token_place: -12
token_energy_when_low: 40    # when a double would starve the team
token_rest_when_none: -5
other: -50
free_of_charge: 100          # keeping the boards, and the lifeline

noise: 3                     # each move gets up to this much, at random
