"""Whether a pod stays inside its container. As root, one that does not could act as root on the machine."""

from pathlib import PurePosixPath
from typing import Any

from kuberepro.kube import bodies
from kuberepro.kube.api import Object
from kuberepro.node.filesystem import NOT_PRIVATE

# The capabilities that containers have by default, and those that act only on the pod's or the node's own namespaces.
_SAFE_CAPABILITIES = {
    *("AUDIT_WRITE", "CHOWN", "DAC_OVERRIDE", "FOWNER", "FSETID", "KILL", "MKNOD", "NET_BIND_SERVICE", "NET_RAW"),
    *("SETFCAP", "SETGID", "SETPCAP", "SETUID", "SYS_CHROOT", "NET_ADMIN", "NET_BROADCAST", "IPC_LOCK"),
}
_SAFE_SECURITY_SETTINGS = {
    *("allowPrivilegeEscalation", "appArmorProfile", "capabilities", "fsGroup", "fsGroupChangePolicy"),
    *("readOnlyRootFilesystem", "runAsGroup", "runAsNonRoot", "runAsUser", "seLinuxChangePolicy", "seLinuxOptions"),
    *("seccompProfile", "supplementalGroups", "supplementalGroupsPolicy", "sysctls", "windowsOptions"),
}
_UNSET: tuple[Any, ...] = (None, False, "Default")


def objection(manifest: Object) -> str | None:
    """What in a Pod or a PersistentVolume reaches beyond the node, if anything does."""
    spec = manifest.get("spec") or {"ephemeralContainers": manifest.get("ephemeralContainers")}
    for key, value in bodies.fields(spec):
        if key == "securityContext" and isinstance(value, dict):
            if unsafe := [name for name in value if name not in _SAFE_SECURITY_SETTINGS and value[name] not in _UNSET]:
                return f"sets {unsafe[0]}"
            for capability in (value.get("capabilities") or {}).get("add") or []:
                if capability.upper().removeprefix("CAP_") not in _SAFE_CAPABILITIES:
                    return f"adds the capability {capability}"
        if key in ("hostPath", "local") and isinstance(value, dict) and not _is_private(value.get("path", "")):
            return f"mounts the node's {value.get('path')}"
    return "sets hostPID" if spec.get("hostPID") else None


def _is_private(text: str) -> bool:
    """Whether the path holds only files of the node's own folder. The server has already refused any `..`."""
    path = PurePosixPath("/", text.lstrip("/"))
    return not any(path.is_relative_to(each) or PurePosixPath(each).is_relative_to(path) for each in NOT_PRIVATE)
