"""The judge, by tables and against a separate statement of its rules. No cluster and no clock."""

import os
import random
from collections import Counter
from dataclasses import dataclass

import pytest

from kuberepro.judge import decision
from kuberepro.judge.conditions import Condition, Moment, Truth
from kuberepro.judge.decision import Circumstances, Ending, Rules

pytestmark = pytest.mark.unit

TRUTHS = {"T": Truth.TRUE, "F": Truth.FALSE, "?": Truth.UNKNOWN, "A": Truth.TRUE}  # A is true as an absence
DEADLINE = 6


@dataclass(frozen=True)
class Seen:
    time: int
    letters: str  # one for each check
    between: bool = False
    changed: tuple = ()
    crashed: bool = False
    doubted: bool = False
    restarted: bool = False


@dataclass(frozen=True)
class Wanted:
    """A check as a scenario has it: true if any of `among` is, and to be held for `seconds`."""

    among: tuple
    seconds: int = 0


def condition(checks, strict):
    def one(check):
        options = {"duration": check.seconds, "strict": strict, "one_try": strict and check.seconds > 0}
        if len(check.among) == 1:
            return Condition(check.among[0], **options)
        return Condition(parts=tuple(Condition(each, strict=strict) for each in check.among), either=True, **options)

    return Condition(parts=tuple(map(one, checks)), duration=max(each.seconds for each in checks), strict=strict)


def judge(outcomes, settle, history):
    """The decision, with the position in the history at which it came."""
    rules = Rules({name: condition(each, name == "fixed") for name, each in outcomes.items()}, settle, 4, True)
    state = decision.begin(rules)
    for index, seen in enumerate(history):
        absences = frozenset(at for at, letter in enumerate(seen.letters) if letter == "A")
        truths = [TRUTHS[each] for each in seen.letters]
        moment = Moment(seen.time, seen.time, truths, seen.between, frozenset(seen.changed), absences)
        state = decision.consider(
            rules, state, moment, Circumstances(DEADLINE, seen.crashed, seen.doubted, seen.restarted)
        )
        if found := state.decision:
            return found.outcomes[0] if found.ending is Ending.OUTCOME else found.ending, index
    return None, None


def parse(text):
    """Such as `0:FT 0~TF 2:FT!`: a time, `:` for a read or `~` between reads, buggy and fixed, and what went wrong."""
    return [
        Seen(int(word[0]), word[2:4], word[1] == "~", (0, 1) * ("?" not in word), "!" in word, "d" in word, "r" in word)
        for word in text.split()
    ]


@pytest.mark.parametrize(
    ("history", "buggy_for", "fixed_for", "expected"),
    [
        ("0:FT 1:FT", 0, 0, None),
        ("0:FT 2:FT", 0, 0, "fixed"),
        ("0:FF 1:FT 2:FT", 0, 0, None),
        ("0:FT 1:TF", 0, 0, "buggy"),
        ("0:FT 1:TT", 0, 0, "buggy"),
        ("0:TT", 0, 0, Ending.AMBIGUOUS),
        ("0:FT 0~TF 2:FT", 0, 0, "buggy"),
        ("0:FT 0~TF 2:FT", 1, 0, None),
        ("0:FT 0~FF 2:FT 3:FT", 0, 0, None),
        ("0:FT 0~?T 2:FT 3:FT", 0, 0, None),
        ("0:FT 0~?T 2:FT 4:FT", 0, 0, "fixed"),
        ("0:FT 0~F? 2:FT", 0, 0, None),
        ("0:FT 1:?T 2:FT 3:FT", 0, 0, None),
        ("0:?T 9:?T", 0, 0, None),
        ("0:?F 7:FF", 0, 0, Ending.UNREADABLE),
        ("0:FF 7:FF", 0, 0, Ending.NO_OUTCOME),
        ("0:FA 2:FA 7:FA", 0, 0, Ending.NO_OUTCOME),
        ("0:FA 2:FT 3:FT", 0, 0, None),
        ("0:FA 3:FA", 0, 3, "fixed"),
        ("0:FT 0~FF 1:FT 7:FT", 0, 3, Ending.NO_OUTCOME),
        ("0:FT 2:TT", 3, 0, None),
        ("0:TF 0~?F 3:TF", 3, 0, "buggy"),
        ("0:FT 2:FT!", 0, 0, Ending.BROKEN),
        ("0:FT 2:TF!", 0, 0, "buggy"),
        ("0:FTd 2:FTd", 0, 0, Ending.DOUBTED),
        ("0:FTd 1:TFd", 0, 0, "buggy"),
        ("0:FT 2:FTr 3:FT", 0, 0, None),
        ("0:FF 5:FT 7:FT", 0, 0, "fixed"),
        ("0:FF 7:FT", 0, 0, Ending.NO_OUTCOME),
        ("0:FF 1:FT 0~FF 3:FT", 0, 0, "fixed"),  # reported late, that state is older than the fix
    ],
)
def test_with_a_settle_of_two_seconds(history, buggy_for, fixed_for, expected):
    outcomes = {"buggy": [Wanted((0,), buggy_for)], "fixed": [Wanted((1,), fixed_for)]}
    assert judge(outcomes, 2, parse(history))[0] == expected


def by_the_rules(outcomes, settle, history):
    """The verdict as docs/format.md states it, worked out from the whole history and with none of the judge's code."""
    reads = [at for at, seen in enumerate(history) if not seen.between]
    rivals = [name for name in outcomes if name != "fixed"]

    def shown(check, at):
        return max(TRUTHS[history[at].letters[each]] for each in check.among)

    def value(name, checks, at):
        """In `fixed`, a check with `for` that was once seen to begin and then turned false stays false."""
        for check in checks if name == "fixed" else ():
            for end in range(at + 1) if check.seconds else ():
                if shown(check, end) is Truth.FALSE and true_since(lambda i, c=check: shown(c, i), end - 1, True):
                    return Truth.FALSE
        return min(shown(check, at) for check in checks)

    def true_since(truth_at, at, strict):
        """The reads from which on it has been true. Only `fixed` is broken by what no watch covered."""

        def unbroken(i):
            return truth_at(i) is Truth.TRUE or (not strict and history[i].between and truth_at(i) is Truth.UNKNOWN)

        return [start for start in reads if start <= at and all(map(unbroken, range(start, at + 1)))]

    def began(name, at):
        return true_since(lambda i: value(name, outcomes[name], i), at, name == "fixed")

    def holds(name, at):
        seconds = max(check.seconds for check in outcomes[name])
        long_enough = any(history[at].time >= history[start].time + seconds for start in began(name, at))
        return value(name, outcomes[name], at) is Truth.TRUE and (not seconds or long_enough)

    def counts(at):
        """`fixed` is true, and not only because nothing is there."""
        letters = history[at].letters
        present = any(check.seconds or any(letters[each] == "T" for each in check.among) for check in outcomes["fixed"])
        return value("fixed", outcomes["fixed"], at) is Truth.TRUE and (present or history[at].between)

    def unknown(at):
        return any(value(name, checks, at) is Truth.UNKNOWN for name, checks in outcomes.items())

    for at, seen in enumerate(history):
        holding = [name for name in rivals if holds(name, at)]
        if seen.between:
            for name in holding:
                if {each for check in outcomes[name] for each in check.among} & set(seen.changed):
                    return name, at
            continue
        before = max((each for each in reads if each < at), default=None)
        fixed_holds = counts(at) and holds("fixed", at)
        held_before = before is not None and counts(before) and holds("fixed", before)
        if holding:
            return (Ending.AMBIGUOUS if len(holding) > 1 or (fixed_holds and not held_before) else holding[0]), at
        if seen.crashed:
            return Ending.BROKEN, at
        settled = any(
            all(counts(i) and not unknown(i) and (i == start or not history[i].restarted) for i in range(start, at + 1))
            for start in reads
            if start <= at and seen.time >= history[start].time + settle
        )
        in_sight = not any(map(unknown, range(0 if before is None else before + 1, at + 1)))
        if fixed_holds and settled and in_sight and all(value(n, outcomes[n], at) is Truth.FALSE for n in rivals):
            return (Ending.DOUBTED if seen.doubted else "fixed"), at
        waiting = [*rivals, "fixed"] if counts(at) else rivals
        in_time = any(history[start].time < DEADLINE for name in waiting for start in began(name, at))
        if seen.time > DEADLINE + 4 * in_time:
            return (Ending.UNREADABLE if any(map(unknown, range(at + 1))) else Ending.NO_OUTCOME), at
    return None, None


def generate(seed):
    """A scenario's outcomes, and a history with lost watches, failed reads, brief states and crashes."""
    rng, usual = random.Random(seed), []

    def check(likely):
        usual.extend(rng.choices(likely, k=(size := rng.choice([1, 1, 1, 2]))))
        return Wanted(tuple(range(len(usual) - size, len(usual))), rng.choice([0, 0, 0, 1, 3]))

    names = ["buggy", *["other"] * rng.randint(0, 1), "fixed"]
    outcomes = {
        name: [check("TTTTAF" if name == "fixed" else "FFFFT") for _ in range(rng.randint(1, 2))] for name in names
    }
    noise, doubted, history, time = rng.choice([0.02, 0.1, 0.3]), rng.random() < 0.1, [], 0
    while time <= DEADLINE + 6:
        usual[:] = [rng.choice("TFA") if rng.random() < noise / 2 else each for each in usual]
        read = "".join("?" if rng.random() < noise / 3 else each for each in usual)
        history.append(Seen(time, read, False, (), rng.random() < 0.02, doubted, rng.random() < 0.03))
        while rng.random() < noise * 2:
            at, letter = rng.randrange(len(usual)), rng.choice("TF?")
            history.append(Seen(time, "".join([*usual[:at], letter, *usual[at + 1 :]]), True, (at,) * (letter != "?")))
        time += rng.randint(1, 2)
    return outcomes, rng.choice([0, 1, 3]), history


def test_it_agrees_with_the_rules_on_generated_histories():
    endings = Counter()
    for seed in range(int(os.environ.get("KUBEREPRO_HISTORIES", "2000"))):
        case = generate(seed)
        verdict = judge(*case)
        assert verdict == by_the_rules(*case), (seed, case)
        endings[verdict[0]] += 1
    assert set(endings) == {"buggy", "other", "fixed", *Ending} - {Ending.OUTCOME}, endings
