"""What a URL path of the API refers to."""

from dataclasses import dataclass
from urllib.parse import parse_qs, unquote, urlsplit

READS = ("GET", "HEAD", "OPTIONS")


@dataclass(frozen=True)
class Target:
    root: str  # /api/v1 or /apis/GROUP/VERSION
    namespace: str
    plural: str
    name: str
    subresource: str
    dry_run: bool

    @classmethod
    def of(cls, url: str) -> "Target | None":
        """None for a path that is not a resource's."""
        split = urlsplit(url)
        parts = unquote(split.path).strip("/").split("/")
        depth = {"api": 2, "apis": 3}.get(parts[0])
        if not depth or len(parts) <= depth or {"", ".", ".."} & set(parts):
            return None
        root, rest, namespace = "/" + "/".join(parts[:depth]), parts[depth:], ""
        if rest[0] == "watch" and len(rest) > 1:  # the old form of ?watch=true
            rest = rest[1:]
        if rest[0] == "namespaces" and len(rest) > 2 and rest[2] not in ("status", "finalize"):
            namespace, rest = rest[1], rest[2:]
        plural, name, subresource = [*rest, "", ""][:3]
        return cls(root, namespace, plural, name, subresource, parse_qs(split.query).get("dryRun") == ["All"])

    @property
    def group(self) -> str:
        return self.root.split("/")[2] if self.root.startswith("/apis/") else ""

    @property
    def resource(self) -> str:
        """Such as `pods` or `deployments.apps`. For a custom kind, this is the name of its CRD."""
        return f"{self.plural}.{self.group}" if self.group else self.plural

    @property
    def collection(self) -> str:
        return (
            f"{self.root}/namespaces/{self.namespace}/{self.plural}" if self.namespace else f"{self.root}/{self.plural}"
        )

    def stores_nothing(self, method: str) -> bool:
        """Whether a write is only a question: a review, or a dry run.

        The server ignores dryRun in the URL of a DELETE that has a body, and on subresources that connect.
        """
        is_review = self.group in ("authorization.k8s.io", "authentication.k8s.io")
        return is_review or (self.dry_run and method != "DELETE" and self.subresource in ("", "status", "scale"))

    def __str__(self) -> str:
        return "/".join(filter(None, (self.plural, self.name))) + (f" in {self.namespace}" if self.namespace else "")
