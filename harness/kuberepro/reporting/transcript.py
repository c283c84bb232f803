"""Everything that one attempt of a case did and saw, as Markdown."""

from kuberepro.reporting import text
from kuberepro.reporting.markdown import block
from kuberepro.results.record import Result


def sections(result: Result, heading: str) -> list[str]:
    facts = {
        "scenario": f"{result.scenario}: {result.title}",
        "scenario hash": f"sha256:{result.scenario_hash}",
        "links": " ".join(result.links),
        "build": f"{result.build} ({result.evidence})",
        "cluster": text.cluster(result),
        "tools": ", ".join(f"{name} {version}" for name, version in result.tools.items()),
        **result.digests,
        "ran as": result.ran_as,
        "scaffolding": "; ".join(result.scaffolding),
        "observed": text.observed(result),
        "failed cleanup": "; ".join(result.failed_cleanup),
    }
    steps = [f"# {step.name} [{step.status}, {step.seconds:.2f} s]\n{step.detail}".strip() for step in result.steps]
    checks = [
        "\n".join([f"# {each.outcome}: {each.check} [{str(each.true).lower()}]", *map(": ".join, each.values.items())])
        for each in result.checks
    ]
    attachments = [f"# {each.name}\n{each.text}" for each in result.attachments]
    parts = [f"## {heading}", block("\n".join(text.columns([fact for fact in facts.items() if fact[1]])))]
    if result.status != "passed":
        parts.append(block(text.explanation(result)))
    for title, entries in (("The steps of one attempt", steps), ("Its checks", checks), ("What it read", attachments)):
        if entries:
            parts += [f"{title}:", block("\n\n".join(entries))]
    return parts
