"""From users' files, as they were saved or typed, to a checked Experiment. Every refusal is an InputError."""

from tembo_sim.experiment.reading.experiments import build_experiment, read_experiment, read_game
from tembo_sim.experiment.reading.policies import read_policy
from tembo_sim.experiment.reading.settings import read_setting
from tembo_sim.experiment.reading.sheet_choices import SheetChoices
from tembo_sim.experiment.reading.spreadsheets import Row, Spreadsheet, read_spreadsheets
from tembo_sim.experiment.reading.sweeps import read_values
from tembo_sim.experiment.reading.typed import read_number
from tembo_sim.experiment.reading.writing import write_experiment

__all__ = [
    "Row",
    "SheetChoices",
    "Spreadsheet",
    "build_experiment",
    "read_experiment",
    "read_game",
    "read_number",
    "read_policy",
    "read_setting",
    "read_spreadsheets",
    "read_values",
    "write_experiment",
]
