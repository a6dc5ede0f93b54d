"""Who may speak to the server, and how it starts and stops."""

import signal
import socket
from http.client import HTTPConnection
from urllib.parse import urlsplit

import psutil
import pytest

import tembo_sim
from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.jit.compiling import Entry
from tembo_sim.workbench import open_workbench
from tembo_sim.workbench.jobs import Jobs
from tests.processes import PATIENCE_SECONDS, started, wait_until
from tests.workbench.client import SMALL, Client

ENDLESS = "game: tembo\ngames: 20000\npolicy: {name: expert, simulations: 16}\n"


def status_of(address, method, path, body=None, **headers):
    connection = HTTPConnection(urlsplit(address).netloc, timeout=PATIENCE_SECONDS)
    try:
        connection.request(method, path.replace("TOKEN", urlsplit(address).path.strip("/")), body, headers)
        return connection.getresponse().status
    finally:
        connection.close()


def test_only_the_page_is_answered(opened):
    bench = opened()
    address, edit = bench.address, b'{"values": {"players": 2}}'
    assert status_of(address, "GET", "/TOKEN/") == 200
    for path in ("/", "/TOKEN", "/wrong/news", "/TOKENx/", "/%C3%A9/"):
        assert status_of(address, "GET", path) == 403
    for path in ("/TOKEN/../study.yaml", "/TOKEN/study.yaml", "/TOKEN/server.py", "/TOKEN/review"):
        assert status_of(address, "GET", path) == 404
    for headers in ({"Host": "example.invalid"}, {"Origin": "http://example.invalid"}, {"Origin": "null"}):
        assert status_of(address, "POST", "/TOKEN/study/set", edit, **headers) == 403
    assert status_of(address, "POST", "/TOKEN/study/set", **{"Content-Length": "1000000"}) == 413
    for action in ("study/publish", "study/_value", "nothing/set"):
        assert "no such action" in bench.ask(action)["problem"]
    assert "problem" in bench.ask("study/go", steps="far")
    assert bench.setting("players") == "3"


def test_a_newer_edit_cancels_the_older_run_and_a_closed_tab_the_last(opened, monkeypatch):
    jobs, start = [], Jobs.start
    monkeypatch.setattr(Jobs, "start", lambda *arguments: jobs.append(start(*arguments)) or jobs[-1])
    monkeypatch.setattr("tembo_sim.workbench.jobs._UNATTENDED_SECONDS", PATIENCE_SECONDS)
    bench = opened(ENDLESS)
    bench.news()
    bench.set(players=2)
    wait_until(lambda: jobs[0].was_stopped and jobs[1].result)
    monkeypatch.setattr("tembo_sim.workbench.jobs._UNATTENDED_SECONDS", 0)
    wait_until(lambda: not jobs[1].thread.is_alive())
    monkeypatch.setattr("tembo_sim.workbench.jobs._UNATTENDED_SECONDS", PATIENCE_SECONDS)
    wait_until(lambda: bench.news()["figures"]["result"])
    assert len(jobs) == 3 and jobs[2].result["deals"] >= jobs[1].result["deals"]


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_the_command_listens_on_loopback_and_loses_nothing_however_it_ends(file, opened, command, ending):
    file.write_text(ENDLESS)
    with started("-m", "tembo_sim", "workbench", file, "--no-browser") as process:
        bench = Client(process.stdout.readline().strip())
        listening = [each for each in psutil.Process(process.pid).net_connections() if each.status == "LISTEN"]
        assert [each.laddr.ip for each in listening] == ["127.0.0.1"]
        bench.set(players=2)
        second = command("workbench", file, "--no-browser")
        assert second.status == 2 and "another workbench" in second.err
        process.send_signal(ending)
        assert "Traceback" not in process.communicate(timeout=PATIENCE_SECONDS)[1]
        assert process.returncode == (0 if ending == signal.SIGINT else -ending)
    assert opened(None).setting("players") == "2"


def test_bad_input_is_one_message_and_leaves_nothing_behind(file, command):
    file.write_text(SMALL + "settings: {players: 9}\n")
    for arguments, words in (([file], "line 4"), (["absent.yaml"], "does not exist"), (["--games", "no"], "--games")):
        status, _, message = command("workbench", *arguments, "--no-browser")
        assert status == 2 and words in message
    assert list(file.parent.iterdir()) == [file]


def test_it_serves_on_the_port_that_is_asked_for_or_says_that_it_is_taken(file):
    file.write_text(SMALL)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(InputError, match=str(port)), open_workbench(file, None, (), 1, port):
            pass
    with open_workbench(file, None, (), 1, port) as server:
        assert urlsplit(server.address).port == port
        assert status_of(server.address, "GET", "/TOKEN/", Host=f"localhost:{port}") == 200


def test_only_the_workbench_compiles_the_look_ahead_before_a_rule_needs_it(opened, monkeypatch):
    stand_in = Entry(lambda: 0, int)
    monkeypatch.setattr("tembo_sim.games.tembo.bots.policies.LOOK_AHEAD", stand_in)
    tembo_sim.simulate("tembo", 1, policy="skilled", jobs=1)
    assert stand_in._code is None
    opened()
    tembo_sim.simulate("tembo", 1, policy="skilled", jobs=1)
    assert stand_in._code is not None
