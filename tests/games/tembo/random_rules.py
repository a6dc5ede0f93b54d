"""Random rules, put together from the language's own lists of words, so that a new word is drawn too.

Some make no sense, and `random_expansions` drops those that the rulebook refuses.
"""

from tembo_sim.games.tembo.setup.components import Rule
from tembo_sim.games.tembo.setup.language.lexicon import lexicon_of
from tembo_sim.games.tembo.setup.language.vocabulary import COMPARISONS, TRIGGERS, VERBS

# Verbs that cut a game short are drawn less often.
_WEIGHTS = {"win": 0.15, "lose_game": 0.15, "set_energy": 0.4, "burn": 0.5, "lose_elephant": 0.5}
_PRICES = ("token", "energy", "rested", "elephant")


class RuleWriter:
    """`wildness` is the share of amounts that come from anywhere between 0 and 99. `favoured` words come often."""

    def __init__(self, rng, components, wildness=0.02, favoured=()):
        self.rng, self.components, self.wildness, self.favoured = rng, components, wildness, favoured
        self.lexicon = lexicon_of(components)

    def _chance(self, probability):
        return self.rng.random() < probability

    def _word(self, names):
        weights = [12 if name in self.favoured else _WEIGHTS.get(name, 1) for name in names]
        return self.rng.choices(list(names), weights)[0]

    def _some(self, names, *counts):
        return self.rng.sample(list(names), min(self.rng.choice(counts), len(names)))

    def _number(self):
        return self.rng.choice([99, self.rng.randint(0, 99)]) if self._chance(self.wildness) else self.rng.randint(0, 3)

    def _counted(self):
        amount = self._word(self.lexicon.counters.names)
        for form in ("{number} * {amount}", "{amount} / {divisor}", f"{{amount}} {self.rng.choice('+-')} {{number}}"):
            if self._chance(0.25):
                amount = form.format(amount=amount, number=self._number(), divisor=self.rng.randint(1, 9))
        return amount

    def _amount(self):
        return self._counted() if self._chance(0.2) else str(self._number())

    def _comparison(self):
        if self._chance(0.2):
            return self.rng.choice(["", "not "]) + self._word(self.lexicon.counters.names)
        return f"{self._counted()} {self.rng.choice(list(COMPARISONS))} {self._amount()}"

    def _condition(self):
        groups = [
            [self._comparison() for _ in range(self.rng.randint(1, 2))] for _ in range(self.rng.choice([1, 1, 2]))
        ]
        return " and ".join(f"({' or '.join(group)})" for group in groups)

    def _verb(self):
        name = self._word(VERBS)
        targets = self.lexicon.things[VERBS[name].targets].names if VERBS[name].targets else []
        target = self._word(targets) if targets and self._chance(0.8) else ""
        return f"{name} {target} {self._amount() if VERBS[name].takes_amount else ''}".strip()

    def _change(self):
        name = self._word([*self.lexicon.numbers, "tree_energy"])
        number = self.lexicon.effects[name]
        if number.says_if_off:
            return name + self.rng.choice(["", " = true", " = false"])
        if self._chance(0.5):
            value = self.rng.choice([number.lowest, number.highest, self.rng.randint(number.lowest, number.highest)])
            return f"{name} = {value}"
        return f"{name} {self.rng.choice('=++--*')} {self._amount()}"

    def effect(self):
        if self.components.counters and self._chance(0.1):
            return f"{self.rng.choice(list(self.components.counters))} {self.rng.choice('=++-*')} {self._amount()}"
        return self._change() if self._chance(0.25) else self._verb()

    def _triggers(self):
        return " or ".join(self._some(TRIGGERS, 1, 1, 2, 4))

    def _when(self):
        name = self._word(TRIGGERS)
        subjects = self.lexicon.things[TRIGGERS[name].subjects].names if TRIGGERS[name].subjects else []
        if self._chance(0.15):
            return self._triggers()
        return f"{name} {' or '.join(self._some(subjects, 0, 0, 1, 3))}".strip()

    def _price(self):
        units = self._some([*_PRICES, *self.components.counters, "card"], 1, 1, 2)
        return ", ".join(unit if unit == "card" else f"{self.rng.randint(1, 2)} {unit}" for unit in units)

    def _core(self):
        """The fields that make it one kind of rule."""
        effects = ", ".join(self.effect() for _ in range(self.rng.choice([1, 1, 2, 3])))
        match self.rng.choices(["modifier", "ability", "offer", "plain", "rare", "trigger"], [3, 3, 2, 2, 2, 8])[0]:
            case "modifier":
                return {"effect": ", ".join(self._change() for _ in range(self.rng.randint(1, 2)))}
            case "ability":
                limit = self.rng.choice(
                    [{"pay": self._price()}, {"pay": self._price()}, {"uses": self.rng.randint(1, 3)}]
                )
                return {"effect": effects, "ability": self.rng.choice(["free", "action"]), **limit}
            case "offer":
                return {"effect": effects, "when": self._when(), "ability": "free"} | (
                    {"pay": self._price()} if self._chance(0.4) else {}
                )
            case "plain":  # its carrier gives it a trigger
                return {"effect": effects}
            case "rare":
                return self._rare(effects)
        return {"effect": effects, "when": self._when()}

    def _rare(self, effects):
        """Pairs of a trigger and an effect that chance would seldom bring together."""
        when, fields = self.rng.choice(
            [
                ("draw", {"effect": "cancel", "every": 2}),
                ("draw lion or matriarch", {"effect": f"cancel, {effects}", "ability": "free"}),
                (self.rng.choice(["matriarch", "double"]), {"effect": "cost", "amount": self._number()}),
                ("starving", {"effect": f"{effects}, gain_energy 5"}),
                ("caught", {"effect": self.rng.choice(["push", "remove nearest", "release lions", "calm"])}),
                ("turn", {"effect": "wake"}),
                (self._when(), {"effect": self.rng.choice(["rest", "tire", "water"]), "amount": self._number()}),
            ]
        )
        return {"when": when, **fields}

    def rule(self):
        fields, rng = self._core(), self.rng
        can_fire = "when" in fields or "ability" in fields
        extras = {
            "condition": (0.35, self._condition()),
            "seats": (0.2, rng.choice(["each", tuple(self._some(range(5), 1, 2))])),
            "uses": (0.3 * can_fire, rng.randint(1, 3)),
            "every": (0.15 * ("when" in fields), rng.randint(2, 3)),
            "until": (
                0.5 * (can_fire and any(name in fields["effect"] for name in self.lexicon.numbers)),
                self._triggers(),
            ),
            "card": (0.05, rng.choice(self.components.cards).id),
            "name": (0.2, f"rule {rng.getrandbits(32)}"),
        }
        fields |= {field: value for field, (probability, value) in extras.items() if self._chance(probability)}
        if "uses" in fields and self._chance(0.5):
            fields["per"] = rng.choice(["player", self._triggers(), f"player and {self._triggers()}"])
        return Rule(**fields)
