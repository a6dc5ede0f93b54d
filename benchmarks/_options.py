"""The option that every benchmark takes."""

import argparse


def new_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument(
        "--size", type=float, default=1.0, help="multiplies the work; small sizes only show that it runs"
    )
    return parser


def scaled(count: int, size: float, least: int = 1) -> int:
    return max(least, round(count * size))
