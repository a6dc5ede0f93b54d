"""A small game whose cards are a spreadsheet, as files."""

CARDS = "name,count,kind,cost,points\nHut,8,house,1,1\nFarm,6,house,3,4\nTower,2,fort,5,\n"
GAME = """from tembo_sim import gamekit as kit


class Fair(kit.SimpleGame):
    outcomes = {"over": "six turns were played"}
    players = 2
    cards = kit.Components("cards.csv")
    supply = kit.Supply(cards)
    bought = kit.Pile(supply, per_seat=True)
    purse = kit.Number()
    score = kit.Number("points", per_seat=True)
    spent = kit.Number("coins spent")

    def setup(self):
        self.purse = self.roll()

    def moves(self):
        for card, left in enumerate(self.supply):
            if left and self.cards.cost[card] <= self.purse:
                self.offer(self.buy, card)
        if not self.offered:
            self.offer(self.rest)

    @kit.move
    def buy(self, card):
        self.bought[self.seat].append(self.supply.take(card))
        self.score[self.seat] += self.cards.points[card]
        self.spent += self.cards.cost[card]
        self.rest()

    @kit.move
    def rest(self):
        self.purse = self.roll()
        self.next_turn()
        if self.turns == 6:
            self.end("over")
"""
EXPERIMENT = "game: fair.py:Fair\ngames: 40\npolicy: random\n"


def write_fair(folder, more="", cards=CARDS):
    """Returns the experiment's file."""
    for name, text in {"fair.py": GAME, "cards.csv": cards, "study.yaml": EXPERIMENT + more}.items():
        (folder / name).write_text(text, encoding="utf-8")
    return folder / "study.yaml"
