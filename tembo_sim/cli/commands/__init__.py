"""One module for each command, under the command's name and with a function `command`. `cli/app.py` lists them.

The first line of a command's docstring is its summary in `--help`. Slow imports go inside the command, so that help is
quick.
"""
