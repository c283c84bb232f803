import kopf


@kopf.on.delete("widgets.kopf.example.com")
def release(**_):
    """A handler for deletions makes Kopf add its finalizer."""
