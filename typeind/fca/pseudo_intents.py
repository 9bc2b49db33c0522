"""The search for pseudo-intents: Close-by-One in lectic order (Janoštík, Konečný & Krajča 2021).

Where their LinCbO counts premises, each node here keeps just the rules, rows and attributes that
can still matter below it. Most nodes lie deep, where little is left.

This module runs both as it is and compiled by Numba, where a set is a tuple of words. So sets meet
only `&`, `|`, `^`, `==` and `!=`.
"""

from __future__ import annotations

# A row and the number of entries that it stands for.
WeightedRow = tuple[int, int]
# A premise and its closure.
HornRule = tuple[int, int]
# An attribute, and what is known to follow if it is added.
Candidate = tuple[int, int]


def search(
    all_rows: list[WeightedRow],
    attributes: list[int],
    everything: int,
    min_support: int,
    steps: int,
) -> tuple[list[HornRule], bool]:
    """The pseudo-intents with enough support, and whether `steps` sufficed to find them all."""
    nothing = everything ^ everything
    top, _, _ = summary(all_rows, everything)
    found = [(nothing, top)]
    waiting = [(attribute, attribute) for attribute in attributes if attribute & top == nothing]
    # `reach` is the intent with all its candidates, and `allowed` with those already tried.
    stack = [(top, top, everything, all_rows, waiting, waiting[:0], found[:0], 1)]
    while stack and steps > 0:
        intent, allowed, reach, rows, waiting, tried, rules, known = stack.pop()
        for number in range(known, len(found)):
            rules.append(found[number])
        while waiting:
            attribute, derived = waiting.pop()
            widened = allowed | attribute
            derived, tests = saturate(derived | intent, rules, widened)
            steps -= tests
            if derived | widened == widened:
                steps -= len(rows)
                below = [row for row in rows if row[0] & attribute != nothing]
                closed, occurring, support = summary(below, everything)
                if closed != derived and support >= min_support:
                    found.append((derived, closed))
                    rules.append((derived, closed))
                if support < max(min_support, 1):
                    reach = reach ^ attribute
                    continue
                derived = closed
                if closed | widened == widened:
                    within = widened & occurring if min_support else widened
                    candidates, within = surviving(tried, closed, within)
                    steps -= len(tried)
                    if candidates:
                        steps -= len(rules)
                        tried.append((attribute, closed))
                        known = len(found)
                        stack.append((intent, widened, reach, rows, waiting, tried, rules, known))
                        rules = relevant(rules, closed, within)
                        stack.append(
                            (closed, closed, within, below, candidates, tried[:0], rules, known)
                        )
                        break
            if derived | reach == reach:
                tried.append((attribute, derived))
                allowed = widened
            else:
                reach = reach ^ attribute
    return found[1:] if top == nothing else found, len(stack) == 0


def summary(rows: list[WeightedRow], everything: int) -> tuple[int, int, int]:
    """What all of the rows have, what any has, and their number of entries."""
    shared, occurring, support = everything, everything ^ everything, 0
    for row, weight in rows:
        shared, occurring = shared & row, occurring | row
        support += weight
    return shared, occurring, support


def saturate(derived: int, rules: list[HornRule], allowed: int) -> tuple[int, int]:
    """Apply the rules until nothing is new or something is not allowed; count the tests."""
    tests = 1
    is_growing = derived | allowed == allowed
    while is_growing:
        is_growing = False
        tests += len(rules)
        for premise, closure in rules:
            if premise & derived == premise and closure & derived != closure:
                derived = derived | closure
                if derived | allowed != allowed:
                    return derived, tests
                is_growing = True
    return derived, tests


def surviving(tried: list[Candidate], intent: int, reach: int) -> tuple[list[Candidate], int]:
    """The candidates that can be added without leaving `reach`, and what remains of `reach`."""
    candidates = tried[:0]
    for attribute, derived in tried[::-1]:
        if derived | reach != reach:
            reach = (reach | attribute) ^ attribute
        elif attribute & intent != attribute:
            candidates.append((attribute, derived))
    return candidates, reach


def relevant(rules: list[HornRule], intent: int, reach: int) -> list[HornRule]:
    """The rules that can apply within `reach` and add something to the intent."""
    return [rule for rule in rules if rule[0] | reach == reach and rule[1] | intent != intent]


HELPERS = (summary, saturate, surviving, relevant)
