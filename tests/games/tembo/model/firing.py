"""R1, R6, R7: which rules a trigger fires. And V1, the Event tiles."""

MOST_FIRINGS = 999
_ABOUT_THE_PLAYED_CARD = {"card", "build", "place", "cover", "tree", "landmark"}


def _is_for_its_own_draw(rule):
    return "draw" in rule.when and (not rule.subjects or "Savanna" in rule.subjects)


def is_for_a_held_card(rule):
    """R8"""
    return not (_is_for_its_own_draw(rule) or rule.when & _ABOUT_THE_PLAYED_CARD)


class Firing:
    firing = ()  # the triggers whose rules are being carried out

    def applies(self, rule):
        is_showing = rule.section != "events" or rule.carrier in self.active_events
        return is_showing and (rule.seats is None or self.seat in rule.seats) and self.is_met(rule.condition)

    def holds_its_card(self, rule):
        return rule.cards is None or any(map(rule.is_about, self.player.hand))

    def _user(self, rule):
        return rule, self.seat if rule.per_player else 0

    def has_uses(self, rule):
        return self.used[self._user(rule)] != rule.uses and self.fired[rule] < MOST_FIRINGS

    def fire(self, trigger, *subjects):
        """`subjects` are the names of the one thing that it is about."""
        for rule in self.rules:
            if trigger in rule.until:
                self.in_force_for[rule].clear()
            for seat in range(len(self.players)) if trigger in rule.per else ():
                self.used[rule, seat] = 0
        active, outer = self.seat, self.firing
        self.firing = (*outer, trigger)
        for rule in self.rules:
            if trigger in rule.when and (not rule.subjects or rule.subjects.intersection(subjects)):
                for_each_seat = trigger == "setup" and rule.seats is not None
                for seat in range(len(self.players)) if for_each_seat else [active]:
                    self.seat = seat
                    self._try(rule, trigger)
        self.seat, self.firing = active, outer

    def _has_its_card(self, rule, trigger):
        if trigger == "draw" and self.pending.drawn is None:
            return False
        if trigger == "draw" and _is_for_its_own_draw(rule):
            return rule.is_about(self.pending.drawn)
        return rule.is_about(self.played_card) if trigger in _ABOUT_THE_PLAYED_CARD else self.holds_its_card(rule)

    def _try(self, rule, trigger):
        if not (self.has_uses(rule) and self._has_its_card(rule, trigger) and self.applies(rule)):
            return
        self.occasions[rule] += 1
        if self.occasions[rule] % rule.every:
            return
        if rule.needs_decision:
            self.pending.offers[rule] += 1
        else:
            self.seen["trigger", trigger] += 1
            self.follow(rule)

    def follow(self, rule, choice=None):
        self.fired[rule] += 1
        self.used[self._user(rule)] += rule.uses is not None
        self.seen.update([("section", rule.section), *(("field", field) for field in rule.fields)])
        seats = range(len(self.players)) if rule.seats is None else [self.seat]
        if rule.until:
            self.in_force_for[rule].update(seats)
        for effect in rule.effects:
            if effect.kind != "number":
                self.carry_out(effect, choice)
            elif not rule.until:
                for seat in seats:
                    self.change_number(self.players[seat].lasting, effect)

    def cost_of(self, trigger, usual):
        """R3: the last `cost` that has a use left."""
        rules = [rule for rule in self.rules if trigger in rule.when and "cost" in rule.verbs and self.has_uses(rule)]
        return rules[-1].effects[0].amount.plus if rules else usual

    def turn_events(self):
        """V1"""
        if not self.settings.events:
            return
        del self.active_events[:1]
        while len(self.active_events) < 2:
            self.active_events.append(self.event_stack.pop(0))
        for name in self.active_events:
            if self.tiles[name].kind != "number":
                self.carry_out(self.tiles[name])
            self.fire("event", name)
