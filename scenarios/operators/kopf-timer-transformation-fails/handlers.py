import kopf


def mark(body):
    body["metadata"].setdefault("labels", {})["inspected"] = "yes"


@kopf.timer("widgets.kopf.example.com", interval=1)
def inspect(patch, **_):
    patch.fns.append(mark)
