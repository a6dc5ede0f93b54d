"""An experiment, from its file to its stored results. Each part imports only those on later lines.

runner, training                 run an experiment into a folder; refit a policy to it
authoring, execution, results    help in writing one; playing it; reading what it stored
storage                          the results folder
reading                          users' files
plan                             the checked experiment
"""
