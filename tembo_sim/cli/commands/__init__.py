"""One module a command, each with `register(app)`. They import what is slow inside the command, to keep help quick."""
