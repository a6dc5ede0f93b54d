"""Play the flagship experiments, save their charts and tables in results/findings/, and print what they show.

    python experiments/findings/publish.py [PART]...

results/README.md is written from this output. Finished runs in results/ are used as they are.
"""

import sys
from pathlib import Path

import polars as pl

import tembo_sim
from tembo_sim import analysis, report

EXPERIMENTS = Path(__file__).parents[1]
RESULTS = EXPERIMENTS.parent / "results"
FINDINGS = RESULTS / "findings"


def play(name: str) -> tembo_sim.Results:
    return tembo_sim.run(EXPERIMENTS / f"{name}.yaml", RESULTS / Path(name).name, report=False, progress=True)


def cleared(name: str) -> Path:
    """The files in a fresh checkout were written on another computer, so tembo-sim would not replace them."""
    (FINDINGS / name).unlink(missing_ok=True)
    return FINDINGS / name


def publish(name: str, table: pl.DataFrame, finding: str = "") -> None:
    report.save_table(table.with_columns(pl.col(pl.Float64).round(4)), cleared(f"{name}.csv"))
    print(f"\n{name}: {finding}")


def publish_comparison(name: str, results: tembo_sim.Results, measure: str | None = None) -> pl.DataFrame:
    table = analysis.compare(results, measure=measure).filter(scope="overall")
    publish(name, table, analysis.describe_compare(table))
    return table


def journeys() -> None:
    results = play("quickstart")
    publish("journey-by-support", results.summary())
    report.mean_chart(results).save(cleared("win-rate.png"))
    report.causes_chart(results).save(cleared("causes.png"))
    by_support = analysis.pooled(results, by=["policy", "support"])
    publish("support", by_support, analysis.describe_pooled(by_support))


def million_games() -> None:
    results = play("support-by-journey")
    publish("million-games", results.summary())
    report.mean_chart(results).save(cleared("million-games.png"))
    outcomes = [outcome.name for outcome in results.experiment.game.outcomes]
    shares = [analysis.pooled(results, by=["support"], measure=name) for name in outcomes]
    publish("million-games-by-support", pl.concat(shares))
    unaided = analysis.subset(results, {"support": 0})
    ranking, losses = analysis.ranking(unaided), analysis.losses(unaided)
    publish("stars", ranking, analysis.describe_ranking(ranking))
    report.ranking_chart(ranking).save(cleared("stars.png"))
    publish("losses", losses, analysis.describe_losses(losses))


def kinds_of_table() -> None:
    results = play("questions/difficulty")
    table = analysis.difficulty(results, "50%", "support")
    publish("difficulty", table, analysis.describe_difficulty(table))
    report.difficulty_chart(table).save(cleared("difficulty.png"))
    three_players = analysis.subset(results, {"players": 3})
    publish("kinds-of-table", results.summary().filter(players=3))
    report.causes_chart(three_players).save(cleared("kinds-of-table.png"))
    outcomes = [outcome.name for outcome in results.experiment.game.outcomes]
    shares = [analysis.pooled(three_players, by=["policy", "support"], measure=name) for name in outcomes]
    publish("causes-by-support", pl.concat(shares))


def tips() -> None:
    leaning, rules = play("findings/tips"), play("findings/talk-and-tokens")
    labels = leaning.summary()["policy"].unique(maintain_order=True).cast(pl.String)
    tables = []
    for name in ("family", "skilled"):
        own = analysis.subset(leaning, {"policy": labels.filter(labels.str.starts_with(name)).to_list()})
        tables += [analysis.compare(own, baseline={"policy": name}).with_columns(bot=pl.lit(name))]
        tables += [analysis.compare(analysis.subset(rules, {"policy": name})).with_columns(bot=pl.lit(name))]
    publish("tips", pl.concat(tables, how="diagonal_relaxed").filter(scope="overall"))


def pacing() -> None:
    results = play("questions/pacing")
    table = analysis.pacing(results)
    publish("pacing", table, analysis.describe_pacing(table))
    report.pacing_chart(analysis.pacing_curves(results)).save(cleared("pacing.png"))


def players() -> None:
    results = play("findings/players-and-skill")
    table = analysis.pooled(results, by=["policy", "players"])
    publish("players-and-skill", table, analysis.describe_pooled(table))


def worth() -> None:
    report.compare_chart(publish_comparison("worth", play("findings/worth"))).save(cleared("worth.png"))


def campaign() -> None:
    publish("campaign", play("campaign").summary())


def expansion() -> None:
    results = play("floodplain")
    publish_comparison("floodplain", results)
    publish("floodplain-cells", results.summary())
    report.write_report(results, cleared("floodplain.html"))


def other_games() -> None:
    for name in ("bumuntu", "tembisa-hunt", "tembisa-farms-seats", "tembisa-memory"):
        results = play(name)
        publish(name, results.summary(), analysis.describe_seats(analysis.seats(results)))
    for name in ("bumuntu-skill", "bumuntu-search", "tembisa-farms", "tembisa-memory-skill"):
        publish(name, play(name).policy_shares())


PARTS = {
    part.__name__: part
    for part in (
        journeys,
        million_games,
        kinds_of_table,
        tips,
        pacing,
        players,
        worth,
        campaign,
        expansion,
        other_games,
    )
}

if __name__ == "__main__":
    FINDINGS.mkdir(parents=True, exist_ok=True)
    for name in sys.argv[1:] or PARTS:
        PARTS[name]()
