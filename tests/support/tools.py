"""What the tests share that run the made-up tool `mytool`."""

FAST = ("--k8s", "1.29", "--settle", "0.1", "--json")
OUTCOMES = "steps: [{id: it, run: mytool}]\noutcomes: {buggy: it.stdout == 'bad', fixed: it.stdout == 'good'}"
