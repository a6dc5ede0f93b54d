"""R4: the numbers in force."""

from types import SimpleNamespace

ALL = IMPASSABLE = 99
_TREES = [f"{colour}_energy" for colour in ("green", "red", "brown", "blue")]
_SETTINGS = (
    *("water_gain", "rough_cost", "paw_cost", *_TREES, "max_energy", "matriarch_cost", "double_cost", "hand_size"),
    *("token_energy", "token_gain", "all_gain", "other_gain", "take_gain", "take_loss", "step_gain", "solo_gain"),
    *("lion_toll", "chase_on_standing", "caught_on_entry"),
)
_OFF = (
    *("ignore_rough", "free_rotation", "no_paw", "no_rotate", "return_rested"),
    *("no_build", "no_place", "no_singles", "no_tokens"),
)
_OTHERS = {"lion_speed": 1, "lion_takes": ALL, "lions_to_catch": 2, "build_range": ALL, "trees_regrow": 1}


def usual_numbers(settings, components, landmarks):
    numbers = {name: int(getattr(settings, name)) for name in _SETTINGS} | dict.fromkeys(_OFF, 0) | _OTHERS
    for name, terrain in components.terrains.items():
        numbers[f"{name}_cost"] = IMPASSABLE if terrain.cost == "impassable" else terrain.cost
    return numbers | {"landmarks_needed": landmarks, "herd_reach": 1, "matriarch_reach": 1}


def changed(before, sign, amount, least, most):
    return min(max({"=": amount, "+": before + amount, "*": before * amount}[sign], least), most)


class Numbers:
    def change_number(self, numbers, effect):
        self.seen["number", effect.word] += 1
        for name in _TREES if effect.word == "tree_energy" else [effect.word]:
            numbers[name] = changed(numbers[name], effect.sign, self.value(effect.amount), *self.ranges[name])

    def modifiers(self):
        card = self.played_card
        return [rule for rule in self.rules if rule.is_modifier and rule.is_about(card) and self.applies(rule)]

    def numbers(self, card=None):
        """Those that hold now, or would if this card were played."""
        played, self.played_card = self.played_card, self.played_card if card is None else card
        numbers = self._numbers_now()
        self.played_card = played
        return numbers

    def _numbers_now(self):
        numbers, modifiers = dict(self.player.lasting), self.modifiers()
        effects = [self.tiles[name] for name in self.active_events]  # V1: the newer comes last, and so counts
        for rule in self.rules:
            if rule in modifiers or (rule.until and self.seat in self.in_force_for[rule]):
                effects += rule.effects
        for effect in effects:
            if effect.kind == "number":
                self.change_number(numbers, effect)
        return SimpleNamespace(**numbers)
