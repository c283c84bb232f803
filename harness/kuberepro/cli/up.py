"""kuberepro up"""

import argparse
import shlex
from dataclasses import replace

from kuberepro.backends import warm
from kuberepro.backends.choice import choose, resolve_versions
from kuberepro.base.errors import BadInput
from kuberepro.cli import arguments
from kuberepro.downloads import packages
from kuberepro.reporting.terminal import Display


def configure(parser: argparse.ArgumentParser) -> None:
    arguments.add_options(parser, "k8s", "upstream", "offline", "pods", "pull", "allow_privileged")
    arguments.add_json(parser)


def main(args: argparse.Namespace) -> int:
    clusters = []
    with Display() as display:
        backend = choose(replace(arguments.options_of(args), backend="local"), display.notify, display.download)
        for version in filter(None, resolve_versions(backend, backend.options.k8s)):
            if reason := backend.refuses(spec := backend.plain_spec(version)):
                raise BadInput(reason)
            backend.prefetch(spec)
            kubectl = packages.kubectl(backend.store, packages.kubectl_version(version)).path / "bin" / "kubectl"
            state = warm.up(version, backend.options)
            clusters.append(
                {"kubernetes": state["version"], "kubeconfig": f"{state['folder']}/kubeconfig", "kubectl": str(kubectl)}
            )
    if args.json:
        arguments.print_json({"clusters": clusters})
        return 0
    for each in clusters:
        print(f"Kubernetes {each['kubernetes']} is up, until `kuberepro down`.")
        print("`exec` uses this cluster, and runs get clean ones that are kept ready beside it.")
        print(f"export KUBECONFIG={shlex.quote(each['kubeconfig'])}")
    return 0
