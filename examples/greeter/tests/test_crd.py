from pathlib import Path

CRD = Path(__file__).parents[1] / "chart" / "crds" / "greetings.yaml"


def test_a_negative_repeat_is_refused(kuberepro_namespace):
    kuberepro_namespace.create(CRD)
    spec = {"word": "hi", "repeat": -1}
    greeting = {"apiVersion": "example.com/v1", "kind": "Greeting", "metadata": {"name": "bad"}, "spec": spec}
    refusal = kuberepro_namespace.step(apply=greeting, may_fail=True)
    assert refusal["code"] == 422
    assert "spec.repeat" in refusal["message"]
