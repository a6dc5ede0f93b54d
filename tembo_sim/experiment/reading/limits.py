"""The limits on what is read. docs/reference/experiment-files.md states them."""

MEGABYTE = 2**20

MAX_YAML_BYTES = 1 * MEGABYTE
MAX_SPREADSHEET_BYTES = 10 * MEGABYTE
MAX_UNPACKED_BYTES = 50 * MEGABYTE  # of a workbook, which is a zip archive
MAX_OTHER_BYTES = 50 * MEGABYTE  # code, weights and game records

MAX_NESTING = 20
MAX_ALIASES = 1_000
MAX_VALUES = 100_000  # in a YAML file, with its aliases written out
MAX_FILE_CHAIN = 10  # files that name files
MAX_USED_FILES = 100

MAX_ROWS = 100_000
MAX_COLUMNS = 500

MAX_PLAUSIBLE_LINEUPS = 50
MAX_CELLS = 100_000
MAX_GAMES = 1_000_000_000
MAX_PLAYS = 1_000_000
MAX_SEED = 2**63 - 1
