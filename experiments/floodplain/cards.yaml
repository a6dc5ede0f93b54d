description: Four wetter cards with longer footprints, in place of four others, so that the deck is no longer.
components:
  footprints:
    wade: "#../.#./..#"
    hook: "##/#./#."
  cards:
    drop: [21, 31, 36, 45]
    add: cards.csv
