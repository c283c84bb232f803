"""The operator that Kopf's scenarios share. It copies a Widget's size to its status."""

import os

import kopf


@kopf.on.startup()
def configure(settings, **_):
    settings.persistence.finalizer = "kopf.example.com/widget"
    settings.posting.enabled = False
    if os.environ.get("WEBHOOK"):  # set by the scenarios that add an admission handler
        certs = os.environ["WEBHOOK_CERTS"]
        settings.admission.managed = "widgets.kopf.example.com"
        settings.admission.server = kopf.WebhookServer(
            addr="127.0.0.1",
            host="127.0.0.1",
            port=int(os.environ["WEBHOOK_PORT"]),
            certfile=f"{certs}/tls.crt",
            pkeyfile=f"{certs}/tls.key",
            cafile=f"{certs}/ca.crt",
        )


@kopf.on.create("widgets.kopf.example.com")
@kopf.on.update("widgets.kopf.example.com")
def reconcile(spec, patch, **_):
    patch.status["size"] = spec.get("size", 1)
