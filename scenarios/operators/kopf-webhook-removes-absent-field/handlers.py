import kopf


@kopf.on.mutate("widgets.kopf.example.com")
def migrate(patch, **_):
    patch.spec["legacy"] = None
    patch.spec["tier"] = "standard"
