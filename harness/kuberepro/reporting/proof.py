"""What the results of `prove` add up to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from kuberepro.results.record import Result


@dataclass(frozen=True)
class Proof:
    proved: list[str]  # scenarios, by name
    reproduced: list[str]  # open bugs, whose buggy side was seen
    not_proved: dict[str, str]  # with the reason, if every case passed
    on_stand_ins: int

    @property
    def headline(self) -> str:
        total = len(self.proved) + len(self.reproduced) + len(self.not_proved)
        sentences = []
        if self.proved:
            modelled = f", {self.on_stand_ins} of them on stand-ins" if self.on_stand_ins else ""
            sentences.append(f"Proved {len(self.proved)} of {total} scenarios{modelled}.")
        if self.reproduced:
            sentences.append(f"Reproduced, with no fix yet: {', '.join(self.reproduced)}.")
        if self.not_proved:
            names = (f"{name} ({why})" if why else name for name, why in self.not_proved.items())
            sentences.append(f"Not proved: {', '.join(names)}.")
        return " ".join(sentences)


def conclude(results: Sequence[Result], is_open: Mapping[str, bool]) -> Proof:
    """`is_open` has every scenario that was to be proved. It is proved only if both of its sides were seen."""
    proved, reproduced, not_proved, on_stand_ins = [], [], {}, 0
    for name in sorted(is_open):
        own = [each for each in results if each.scenario == name]
        seen = {each.observed for each in own if each.role == "proof"}
        modelled = any(each.evidence == "stand-in" for each in own)
        if any(each.status != "passed" for each in own):
            not_proved[name] = ""
        elif "buggy" not in seen:
            not_proved[name] = "no build under 'proof' is buggy"
        elif "fixed" in seen:
            proved.append(name)
            on_stand_ins += modelled
        elif is_open[name]:
            reproduced.append(f"{name} (on a stand-in)" if modelled else name)
        else:
            not_proved[name] = "no build under 'proof' is fixed; if there is no fix yet, say 'open: true'"
    return Proof(proved, reproduced, not_proved, on_stand_ins)
