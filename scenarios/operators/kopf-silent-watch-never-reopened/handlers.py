import kopf


@kopf.on.startup()
def be_impatient(settings, **_):
    settings.watching.inactivity_timeout = 2  # releases that lack the setting ignore it
