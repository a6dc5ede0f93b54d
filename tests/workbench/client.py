"""A workbench's server, spoken to as its page does."""

import json
from contextlib import contextmanager
from urllib.request import ProxyHandler, build_opener

from tembo_sim.workbench import open_workbench
from tests.processes import PATIENCE_SECONDS, wait_until

SMALL = "game: tembo\ngames: 24\npolicy: family\n"
LIONESS_UP = {"panel": "map", "kind": "move", "thing": "lioness", "by": [0, -1]}
MORE_ENERGY = {"panel": "rules", "kind": "add", "fields": {"when": "landmark", "effect": "gain_energy 2"}}


def painted(card, face="www/www/www", **more):
    return {"panel": "cards", "id": card, "deck": "I", "face": face, "footprint": "##./.#./...", "symbol": "paw"} | more


class Client:
    def __init__(self, address):
        self.address = address

    def get(self, path, body=None):
        with build_opener(ProxyHandler({})).open(self.address + path, body, PATIENCE_SECONDS) as response:
            return response.read().decode()

    def ask(self, action, **arguments):
        return json.loads(self.get(action, json.dumps(arguments).encode()))

    def do(self, action, **arguments):
        answer = self.ask(action, **arguments)
        assert "problem" not in answer, answer["problem"]
        return answer

    def set(self, **values):
        self.do("study/set", values=values)

    def make(self, gesture):
        self.do("study/make", gesture=gesture)

    def news(self):
        return json.loads(self.get("news"))

    @property
    def study(self):
        return self.news()["study"]

    @property
    def game(self):
        return self.news()["play"]["game"]

    def setting(self, name):
        return next(each["value"] for each in self.study["settings"] if each["name"] == name)

    def finished(self, job):
        wait_until(lambda: not self.news()[job]["running"])
        found = self.news()[job]
        assert not found["problem"], found["problem"]
        return found["result"]

    def play_out(self):
        """Always the first move on offer. Gives each page on the way."""
        pages = [self.game]
        while pages[-1]["offers"]:
            self.do("play/move", move=pages[-1]["offers"][0]["move"])
            pages.append(self.game)
        return pages


@contextmanager
def serving(file, stored=()):
    with open_workbench(file, None, stored, 1) as server:
        yield Client(server.address)
