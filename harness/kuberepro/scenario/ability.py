"""What a scenario may need to do with a controller, and what not every way of running one allows."""

from enum import Enum


class Ability(Enum):
    """Each value completes the sentence "the scenario needs to ..."."""

    CONTROL = "start and stop the subject, or give it arguments"
    SEE_REQUESTS = "see the subject's requests"
    INJECT_FAULTS = "come between the subject and the server"
    READ_METRICS = "read the subject's metrics"
