"""A log of real games, from a CSV file or a workbook. Whatever is passed over and could change the answer is refused.

`log` reads it, and says what was read. `rows` decides which rows are games, `setups` and `results` read what a row
says was played and how it ended, `doubts` examines the columns that are not read, and `remarks` the notes and titles.
`sources` joins several logs and files of game records.
"""

from tembo_sim.analysis.calibration.playtests.log import Playtest, Playtests, read_playtests
from tembo_sim.analysis.calibration.playtests.sources import read_sources

__all__ = ["Playtest", "Playtests", "read_playtests", "read_sources"]
