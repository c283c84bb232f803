"""Which backend the options mean, and which versions."""

import importlib
from collections.abc import Callable

from kuberepro.backends.cluster import Backend
from kuberepro.base import versions
from kuberepro.base.errors import BadInput
from kuberepro.downloads.store import Progress, Store
from kuberepro.options import BACKEND_OPTIONS, BACKENDS, Options


def backend_class(name: str) -> type[Backend]:
    """The class Name in backends/name.py. Only the backends that are used are imported."""
    if name not in BACKENDS:
        raise BadInput(f"there is no backend '{name}'; there are {', '.join(BACKENDS)}")
    found: type[Backend] = getattr(importlib.import_module(f"kuberepro.backends.{name}"), name.capitalize())
    return found


def create(name: str, options: Options, store: Store) -> Backend:
    return backend_class(name)(options, store)


def choose(options: Options, notify: Callable[[str], None], progress: Progress) -> Backend:
    """The backend that the options name or imply. Raises BadInput if it cannot run here."""
    store = Store(offline=options.offline, pull=options.pull, progress=progress)
    name = options.backend or ("existing" if options.kubeconfig or options.context else "local")
    backend = create(name, options, store)
    if not options.backend and name == "local" and not options.upstream and (backend.lacks() or not backend.pinned()):
        notify("The local backend has no pinned control plane for this machine, so the backend is kind.")
        backend = create("kind", options, store)
    for option in BACKEND_OPTIONS:
        if getattr(options, option) and option not in backend.own_options:
            names = [each for each in BACKENDS if option in backend_class(each).own_options]
            raise BadInput(f"--{option.replace('_', '-')} goes with --backend {' or '.join(names)}")
    if missing := backend.lacks():
        raise BadInput(f"the {backend.name} backend needs {'; '.join(missing)}")
    return backend


def resolve_versions(backend: Backend, text: str | None) -> list[str | None]:
    """None stands for whichever version the backend's cluster has."""
    if text is None:
        return [backend.default_version()]
    pinned = backend.pinned()
    wanted: list[str] = []
    for word in (word.strip() for word in text.split(",")):
        if word in ("all", "latest") and pinned:
            wanted += pinned[-1:] if word == "latest" else map(versions.minor, pinned)
        elif versions.is_version(word):
            wanted.append(word)
        else:
            hint = f"latest, all, or one of {', '.join(pinned)}" if pinned else "the version that the cluster has"
            raise BadInput(f"--k8s '{word}' is not a version; give {hint}")
    return list(dict.fromkeys(map(backend.resolve, wanted)))
