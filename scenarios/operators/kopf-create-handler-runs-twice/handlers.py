import urllib.request

import kopf


@kopf.on.create("widgets.kopf.example.com", when=lambda spec, **_: "shop" in spec)
def order(spec, **_):
    with urllib.request.urlopen(spec["shop"], data=b"one widget") as reply:
        return reply.read().decode()
