"""What an item of ours keeps in its stash."""

import pytest

from kuberepro.results.record import Result
from kuberepro.running.case import Case

CASE = pytest.StashKey[Case]()
RESULT = pytest.StashKey[Result]()
