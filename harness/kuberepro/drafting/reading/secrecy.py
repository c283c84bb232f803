"""Takes the secrets out of a report's objects, and out of every other word of it that a draft repeats."""

import base64
import re
import secrets
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from kuberepro.base.errors import BadInput
from kuberepro.base.redaction import LAST_APPLIED, REDACTED, Redactor
from kuberepro.drafting import output
from kuberepro.drafting.findings import Found
from kuberepro.drafting.reading import secret_shapes
from kuberepro.drafting.reading.secret_shapes import ENCODED, NAMING_KEY, NO_SECRET, SECRET_KEY
from kuberepro.scenario import manifests

MAX_SECRETS = 1000  # each costs a pass over the draft

# What the Redactor would take for a secret, though it is a reference, a switch or a ConfigMap's literal.
_REFERENCE = re.compile(
    r"(?=\$[A-Z])|(?<=--from-)(?=literal)|(?:(?<==)|(?<== ))(?=(?:null|true|false)\b|(?:var|local|data)\.)"
)
_IDENTIFYING = re.compile(
    r"apiVersion|kind|type|key|image|namespace|name|.*(?:Name|Path|Secret)|labels|matchLabels|selector"
)


class Censor:
    def __init__(self, report: str, trees: list[Any]) -> None:
        self._values: set[str] = set()  # hidden wherever they are not a name
        self._certain: set[str] = set()  # hidden in names too
        shown = [Found(0, each) for each in manifests.unwrap(trees) if isinstance(each, dict)]
        self._names = {each.name for each in shown if each.manifest.get("kind") == "Secret"}
        for tree in trees:
            self._blank(tree)
        for value, is_certain in secret_shapes.values_in(report):
            self._learn(value, certain=is_certain)

    def clean(self, objects: list[Any], words: list[str]) -> tuple[list[Any], list[str]]:
        blanked = [self._blank(each) for each in objects]
        texts: dict[bool, dict[str, str]] = {False: dict.fromkeys(words, ""), True: {}}
        _map_strings(blanked, lambda text, is_name: texts[is_name].setdefault(text, ""))
        hidden = {False: _hide(list(texts[False]), self._values), True: _hide(list(texts[True]), self._certain)}
        return _map_strings(blanked, lambda text, is_name: hidden[is_name][text]), [hidden[False][w] for w in words]

    def clean_file(self, text: str, trees: list[Any]) -> str:
        """A file's text, which stays as it is unless it has a secret. `trees` is empty if it is not plain YAML."""
        if not trees:
            text = secret_shapes.without_secret_data(text)
            return _hide([text], self._values)[text]
        comments = "\n".join(re.findall(r"#.*", text))
        cleaned, (cleaned_comments,) = self.clean(trees, [comments])
        return text if (cleaned, cleaned_comments) == (trees, comments) else "---\n".join(map(output.dump, cleaned))

    def _learn(self, value: str, *, certain: bool) -> None:
        # A value as short as "1" or "true" gives nothing away where it has no label, and is everywhere.
        if len(value := value.strip()) >= 6 and not NO_SECRET.fullmatch(value) and value.count("\n") < 200:
            self._values.add(value)
            if (certain and not value.isalpha()) or len(value) >= 32:
                self._certain.add(value)

    def _blank(self, tree: Any) -> Any:
        """A copy without the values whose place says that they are secret."""
        if isinstance(tree, list):
            flags = [None, *(item if isinstance(item, str) and item.startswith("--") else None for item in tree)]
            pairs = zip(flags, tree, strict=False)
            return [self._replace(item) if _is_secret(flag, item) else self._blank(item) for flag, item in pairs]
        if not isinstance(tree, dict):
            return tree
        copy = {}
        for key, value in tree.items():
            if tree.get("kind") == "Secret" and key in ("data", "stringData") and value:
                copy[key] = self._blank_data(value, encoded=key == "data")
            elif key == "patch" and isinstance(value, str) and "Secret" in f"{tree.get('target')} {value}":
                copy[key] = secret_shapes.without_secret_data(f"kind: Secret\n{value}").removeprefix("kind: Secret\n")
            elif key == "secretGenerator" and isinstance(value, list):
                copy[key] = list(map(self._blank_generator, value))
            elif _is_secret(tree.get("name") if key == "value" else key, value) and not self._names_secret(key, value):
                copy[key] = self._replace(value)
            else:
                copy[key] = self._blank(value)
        if tree.get("kind") == "Secret":
            with suppress(KeyError, TypeError):
                del copy["metadata"]["annotations"][LAST_APPLIED]
        return copy

    def _names_secret(self, key: str, value: Any) -> bool:
        return key.lower().endswith(("secret", "credentials", "value")) and value in self._names

    def _replace(self, value: Any) -> str:
        self._learn(str(value), certain=True)
        return REDACTED

    def _blank_generator(self, generator: Any) -> Any:
        if not isinstance(generator, dict) or not isinstance(generator.get("literals"), list):
            return generator
        pairs = (str(each).partition("=") for each in generator["literals"])
        return generator | {"literals": [f"{key}={self._replace(value)}" for key, _, value in pairs]}

    def _blank_data(self, data: Any, *, encoded: bool) -> Any:
        if not isinstance(data, dict):
            return REDACTED
        for key, value in data.items():
            forms = [str(value)]
            with suppress(ValueError):
                forms += [base64.b64decode(str(value), validate=True).decode()] if encoded else []
            for form in forms:
                self._learn(form, certain=bool(SECRET_KEY.search(key)))
        blank = ENCODED if encoded else REDACTED
        return {key: value if _is_parameter(value) else blank for key, value in data.items()}


def _is_parameter(value: Any) -> bool:
    """Nothing, or what an OpenShift Template fills in."""
    return value is None or (isinstance(value, str) and bool(re.fullmatch(r"(\$\{\w+\})?", value)))


def _is_secret(key: Any, value: Any) -> bool:
    if not isinstance(key, str) or isinstance(value, bool) or not isinstance(value, str | int):
        return False
    if isinstance(value, str) and value.startswith("--"):
        return False
    return bool(
        SECRET_KEY.search(key[-40:]) and not NAMING_KEY.search(key[-320:]) and not NO_SECRET.fullmatch(str(value))
    )


def _map_strings(tree: Any, change: Callable[[str, bool], str], is_name: bool = False) -> Any:
    if isinstance(tree, list):
        return [_map_strings(item, change, is_name) for item in tree]
    if isinstance(tree, dict):
        return {
            change(key, True): _map_strings(
                value, change, bool(_IDENTIFYING.fullmatch(key)) or (is_name and isinstance(value, str))
            )
            for key, value in tree.items()
        }
    return change(tree, is_name) if isinstance(tree, str) else tree


def _hide(texts: list[str], values: set[str]) -> dict[str, str]:
    """All the texts are searched together, so that the cost does not grow with texts times values."""
    if not texts:
        return {}
    mark = secrets.token_hex(16)
    # The Redactor takes `--token=$TOKEN` for a secret, but stops at a brace.
    shapes, reference = Redactor(), f"{{{mark}}}"
    joined = f"\n{mark}\n".join(
        shapes.text(_REFERENCE.sub(reference, secret_shapes.without_labelled(text))) for text in texts
    )
    if len(values) > MAX_SECRETS:
        present = set(re.findall(r"\w+", joined))
        values = {value for value in values if present.issuperset(re.findall(r"\w+", value))}
    if len(values) > MAX_SECRETS:
        raise BadInput(f"the report repeats more than the limit of {MAX_SECRETS:,} secret values; paste less of it")
    redactor = Redactor()
    for value in values:
        redactor.learn_value(_REFERENCE.sub(reference, value))
        redactor.learn_value(value)
    return dict(zip(texts, redactor.text(joined).replace(reference, "").split(f"\n{mark}\n"), strict=True))
