# A deck-builder whose cards are a spreadsheet. Is one Smithy better than money alone?
game: deck_builder.py:DeckBuilder
games: 2000
policy: [{name: deck_builder_bots.py:money, smithies: 1}, deck_builder_bots.py:money]
