"""The package as users get it: built, installed in a fresh environment, and run far from the checkout."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import venv
from importlib import metadata
from pathlib import Path

import pytest
from packaging.requirements import Requirement

import tembo_sim
from tests.experiment.toys import TINY_DECK, snapshot

ROOT = Path(__file__).parents[1]

pytestmark = pytest.mark.slow

# No main guard, and a policy that only this script knows.
UNGUARDED_SCRIPT = f"""
import multiprocessing, tembo_sim
multiprocessing.set_start_method("spawn")

class Last:
    def choose(self, view, moves):
        return moves[-1]

one, two = (
    tembo_sim.simulate("tembisa-memory", 11, policy=[Last(), "random"], players=2, deck={TINY_DECK}, jobs=jobs)
    for jobs in (1, 2)
)
print(len(two), one.equals(two), tembo_sim.__file__)
"""


def run(*arguments, cwd=None, **variables):
    inherited = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    environment = {name: str(value) for name, value in (inherited | variables).items() if value is not None}
    done = subprocess.run(arguments, cwd=cwd, env=environment, capture_output=True, encoding="latin-1", check=False)
    assert done.returncode == 0, done.stderr
    return done


def pip(*arguments):
    run(sys.executable, "-m", "pip", "--disable-pip-version-check", *arguments)


def dependencies(requirements, found):
    for requirement in map(Requirement, requirements):
        wanted = requirement.marker is None or requirement.marker.evaluate({"extra": ""})
        if wanted and requirement.name not in found:
            found[requirement.name] = metadata.distribution(requirement.name)
            dependencies(found[requirement.name].requires or (), found)
    return found


def fresh_environment(folder, source):
    """Holds the package built from `source` and, linked to save a download, its declared dependencies alone."""
    venv.create(folder / "env", symlinks=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": folder / "env"}))
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    for distribution in dependencies(declared, {}).values():
        for name in {file.parts[0] for file in distribution.files} - {"..", "__pycache__"}:
            if not (packages / name).exists():
                (packages / name).symlink_to(distribution.locate_file(name))
    pip("wheel", "--no-index", "--no-deps", "--no-build-isolation", "--wheel-dir", folder, source)
    pip("--python", folder / "env/bin/python", "install", "--no-index", "--no-compile", next(folder.glob("*.whl")))
    return folder / "env"


@pytest.fixture(scope="module")
def from_wheel(tmp_path_factory):
    return fresh_environment(tmp_path_factory.mktemp("wheel"), ROOT)


def init_and_run(environment, study, game, *options, **variables):
    program = environment / "bin/tembo-sim"
    run(program, "init", study, "--game", game, **variables)
    (experiment,) = study.glob("experiment*.yaml")
    options = "--set", "games=3", "--out", study / "out", *options
    finished = run(program, "run", experiment, *options, cwd=study, **variables)
    assert (study / "out/report.html").is_file()
    assert not tembo_sim.load(study / "out").partial
    return finished


def installed_files(environment):
    (package,) = environment.glob("lib/*/site-packages/tembo_sim")
    return {path.relative_to(package): data for path, data in snapshot(package).items() if path.suffix != ".pyc"}


def test_from_a_wheel_with_a_read_only_install_and_home_there_is_one_warning(from_wheel, tmp_path):
    # Permissions do not stop root, so the home lies under a file, and the install is compared afterwards.
    (tmp_path / "file").touch()
    before = installed_files(from_wheel)
    unset = dict.fromkeys(("TEMBO_SIM_CACHE", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "MPLCONFIGDIR"))
    finished = init_and_run(from_wheel, tmp_path / "study", "tembisa-hunt", HOME=tmp_path / "file/home", **unset)
    usual = re.compile(r"Compiling|\d+ of \d+ games|Played|Games:|Report:")
    (warning,) = [line for line in finished.stderr.splitlines() if not usual.match(line)]
    assert "Set TEMBO_SIM_CACHE" in warning
    assert installed_files(from_wheel) == before


def test_from_a_wheel_a_new_game_is_written_and_played(from_wheel, tmp_path):
    assert "Dry Season" in init_and_run(from_wheel, tmp_path / "mine", "new", "--set", "policy.training=200").stdout


@pytest.mark.skipif(shutil.which("git") is None, reason="needs git")
def test_from_a_git_url_on_a_console_that_is_not_utf8(from_wheel, tmp_path):
    repository = tmp_path / "repository"
    shutil.copytree(ROOT / "tembo_sim", repository / "tembo_sim")
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, repository)
    author = ("-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false")
    for arguments in (["init"], ["add", "."], [*author, "commit", "--message", "Copy the checkout"]):
        run("git", *arguments, cwd=repository)
    from_git = fresh_environment(tmp_path, f"git+{repository.as_uri()}")
    assert installed_files(from_git) == installed_files(from_wheel)
    finished = init_and_run(from_git, tmp_path / "étude 象", "tembo", PYTHONIOENCODING="ascii")
    assert "win rate" in finished.stdout
    assert (finished.stdout + finished.stderr).isascii()


def test_workers_start_afresh_as_on_windows_and_macos(from_wheel, tmp_path):
    (tmp_path / "script.py").write_text(UNGUARDED_SCRIPT)
    assert run(from_wheel / "bin/python", "script.py", cwd=tmp_path).stdout.startswith(f"22 True {from_wheel}")
