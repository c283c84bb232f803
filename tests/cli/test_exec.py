"""exec."""

from support.commands import kuberepro


def test_exec_gives_the_commands_output_and_status(warm):
    done = kuberepro("exec", "--", "sh", "-c", "kubectl get --raw /version; exit 7")
    assert (done.status, done.json["gitVersion"]) == (7, "v1.29.4")
    assert kuberepro("exec", "--", "no-such-program").status == 2
