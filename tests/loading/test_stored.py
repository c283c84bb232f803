"""Files as each released format wrote them. Never edit those in stored/; add a folder for a new format."""

import json
from pathlib import Path

import pytest

from kuberepro.base.errors import BadInput
from kuberepro.loading import catalog
from kuberepro.results import store
from kuberepro.results.record import Result

pytestmark = pytest.mark.unit

STORED = Path(__file__).parents[1] / "stored"


@pytest.mark.parametrize("folder", sorted(STORED.iterdir()))
def test_records_open_whole(folder):
    (run,) = store.load([folder])
    (file,) = folder.glob("runs/*/results/*.json")
    stored, read = json.loads(file.read_text()), run.results[0].to_json()
    assert {key: read[key] for key in stored} == stored


def test_scenarios_and_subjects_open_whole():
    (sample,) = catalog.select([STORED / "1/scenarios"])
    assert (len(sample.file.steps), list(sample.proof.values()), sample.subject.file.ready) == (
        10,
        ["buggy", "fixed"],
        "started",
    )


def test_shared_steps_and_a_matrix_open_whole():
    loaded = catalog.select([STORED / "1-additions/scenarios"])
    assert {each.name: [step.key for step in each.file.all_steps] for each in loaded} == {
        f"sample@name={name}": ["create", "copy", "run", "delete"] for name in ("one", "two")
    }


def test_a_record_from_a_later_release_is_refused():
    with pytest.raises(BadInput, match="format 99"):
        Result.from_json({"format": 99})
