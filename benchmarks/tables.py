"""Measurements as Markdown."""

from collections.abc import Iterable, Sequence

from measure import Measurement


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Each row as soon as it is measured, and nothing if there is none."""
    for number, row in enumerate(rows):
        if number == 0:
            print(f"\n## {title}\n\n| {' | '.join(header)} |\n{'|---' * len(header)}|")
        print(f"| {' | '.join(row)} |", flush=True)


def seconds(run: Measurement | None) -> str:
    if run is None:
        return ""
    if run.has_failed:
        return "failed"
    return f"over {run.seconds:g}" if run.is_cut_off else _rounded(run.seconds)


def megabytes(run: Measurement | None) -> str:
    return "" if run is None or run.has_failed else f"{run.megabytes:,.0f}"


def ratio(run: Measurement, base: Measurement) -> str:
    if run.has_failed or base.has_failed or base.is_cut_off or not base.seconds:
        return ""
    return "over " * run.is_cut_off + _rounded(run.seconds / base.seconds)


def _rounded(number: float) -> str:
    decimals = 3 if number < 0.1 else 2 if number < 10 else 1 if number < 100 else 0
    return f"{number:,.{decimals}f}"
