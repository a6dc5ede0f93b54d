"""`python -m tembo_sim` is the command `tembo-sim`."""

from tembo_sim.cli.app import main

if __name__ == "__main__":
    main()
