description: Two new terrains. A river is impassable, and a salt lick gives energy.
game: tembo
games: 500
sweep: {journey: [3, 7, 8, 11]}
variants:
  base: {}
  river and salt:
    components:
      terrains:
        river: {mark: "~", cost: impassable}
        salt lick: {mark: s, rules: [{effect: gain_energy 1}]}
      cards:  # a river takes the place of a rough space, and a salt lick that of an open one
        21: {face: .xw/Gx~/Gxx}
        33: {face: .GG/.x~/xxw}
        45: {face: .x~/xBB/wxx}
        20: {face: .s./o.w/RR.}
        29: {face: .oG/s.G/ow.}
        43: {face: .s./o.w/.RR}
