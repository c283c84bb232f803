"""What holds for any report: no crash, no changed value, no leak, and time in proportion to its size."""

import json
import time
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from kuberepro.base import documents
from kuberepro.drafting import composing, output, report
from kuberepro.drafting.planning.plan import plan
from kuberepro.scenario import expressions

TRICKY = [
    "y",
    "n",
    "No",
    "1e3",
    "0o644",
    "0888",
    "1_0",
    "0x1F",
    "~",
    "",
    ".inf",
    "<<",
    "=",
    "2024-01-01",
    "1:30",
    "\xa0a",
]
texts = (
    st.sampled_from(TRICKY) | st.text(st.characters(codec="utf-8"), max_size=12) | st.text(" \n\t#:-'\"a|>", max_size=8)
)
scalars = texts | st.integers(-(2**62), 2**62) | st.booleans() | st.none() | st.floats(-1e30, 1e30)


def trees(leaves, keys):
    return st.recursive(
        leaves, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3), max_leaves=8
    )


words = st.text("abcdefg", min_size=1, max_size=6)
values = (
    st.sampled_from([*TRICKY[:-1], "a: b", "> q", "- x", "one\n> two\n", "a\n\n  b\n", "é 漢", "#1", "[a]"]) | words
)
manifests = st.builds(
    lambda name, spec: {"apiVersion": "example.test/v1", "kind": "Widget", "metadata": {"name": name}, "spec": spec},
    words,
    st.dictionaries(
        words, trees(values | st.integers().filter(lambda n: abs(n) < 2**62) | st.booleans(), words), max_size=4
    ),
)
WRAPPERS = [
    lambda text: text,
    lambda text: f"```yaml\n{text}```\n",
    lambda text: f"{{code}}\n{text}{{code}}\n",
    lambda text: f"$ kubectl create -f - <<EOF\n{text}EOF\n",
    lambda text: f"Steps to reproduce:\n{text}Note: it fails\n",
]
PREFIXES = ["", "    ", "> ", "> > ", "\t", "\xa0 \xa0 "]
FRAGMENTS = [
    *("apiVersion: v1", "kind: Secret", "kind: List", "metadata:", "name: a", "namespace: b", "data:", "items:", "uid: 1"),
    *("metadata: {name: a}", "\n", "\n", "\n", "\n  ", "\n- ", "\n• ", "> ", "\xa0", "\t", " ", "|", "{", "}", "[", '"', "“"),
    *("```", "{code}", "<!--", "-->", "---", "...", "&a ", "*a", "#", ":", "(( ns ))", '{"kind":', "!!binary ", "\x01"),
    *("\n$ kubectl apply -f ", "\ncat <<EOF > ", "\nEOF\n", "a.yaml", "../", "\nhelm template a .", "\\", "'", "\u2028", "-"),
]  # fmt: skip


def objects(text):
    return [each.manifest for each in report.read(text.encode(), "report").objects]


@given(trees(scalars, texts).filter(lambda tree: tree is not None))
def test_what_is_written_reads_back_the_same(tree):
    assert documents.parse(output.dump({"a": tree}).encode(), Path("file")) == [{"a": tree}]


@pytest.mark.unit
@given(
    st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=12) | st.sampled_from(["ns", '" + ns + "'])
)
def test_text_that_looks_computed_stays_that_text(inside):
    tree = {"a": [f"(( {inside} ))"]}
    assert expressions.fill(expressions.inert(tree), {"ns": "computed"}) == tree


@given(
    st.lists(manifests, min_size=1, max_size=3, unique_by=lambda each: each["metadata"]["name"]),
    st.sampled_from(
        [output.dump, lambda each: json.dumps(each) + "\n", lambda each: json.dumps(each, indent=2) + "\n"]
    ),
    st.sampled_from(["---\n", "\n", "", "\nAnd this one:\n"]),
    st.sampled_from(WRAPPERS),
    st.sampled_from(PREFIXES),
    st.sampled_from(["\n", "\r\n"]),
)
def test_objects_survive_any_mix_of_shapes(sent, write, separator, wrap, prefix, newline):
    lines = wrap(separator.join(map(write, sent))).split("\n")
    assert objects(newline.join(prefix + line for line in lines)) == sent


@given(st.lists(st.sampled_from(FRAGMENTS), max_size=40), st.booleans())
def test_any_text_gives_files_that_parse(parts, after_a_manifest):
    start = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: a\n" if after_a_manifest else "Text\n"
    read = report.read((start + "".join(parts)).encode(), "report")
    shown = {each.text for each in (*read.files, *(command.stdin for command in read.commands if command.stdin))}
    for name, text in composing.files(read, plan(read), None).items():
        assert ".." not in name.split("/") and not name.startswith("/")
        assert text in shown or len(documents.parse(text.encode(), Path("file"))) == 1


@given(st.text("abcXYZ019+/=-_ :$", min_size=4, max_size=20), st.sampled_from(WRAPPERS))
def test_a_secret_s_value_is_in_no_file(middle, wrap):
    value = f"fake{middle}7"
    head = {"apiVersion": "v1", "metadata": {"name": "a"}}
    sent = [head | {"kind": "Secret", "stringData": {"a": value}}, head | {"kind": "Widget", "spec": [f"x={value};"]}]
    read = report.read(f"It refuses {value} at once\n{wrap(yaml.safe_dump_all(sent))}".encode(), "report")
    assert len(read.objects) == 2
    assert value not in repr(read) + "".join(composing.files(read, plan(read), None).values())


OPEN = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\ndata:\n"
LONG = {
    "objects": ("", "apiVersion: v1\nkind: Secret\nmetadata:\n  name: s%d\nstringData:\n  a: fake-%d-value\n"),
    "logs": ("", '2024-01-01 kubernetes INFO {"token": "t%d-abcdef", "msg": "server is up"}\n'),
    "open braces": ("", '{"kind": '),
    "open comments": ("", "<!-- "),
    "quote marks": ("", "> "),
    "escaped quotes": ('{"kind": "', '\\"'),
    "first lines": ("", "kind: A "),
    "spaces": (OPEN + "  a:", " \xa0"),
    "bullets": (OPEN + "  a:\n", "  • a: “b”\n"),
    "template marks": (OPEN + "  a: ", "{{ "),
    "curly quotes": (OPEN + "  a: [", " “\u2018"),
    "dots": (OPEN + "  ", "..."),
    "words": (OPEN, "a b "),
    "digits": (OPEN + "  a: ", "1"),
    "fences": ("", "```{code:<pre"),
    "commands": ("$ ", "kubectl get -o yaml "),
    "short lines": ("", "data:\n"),
    "many commands": ("", "$ kubectl apply -f a%d.yaml\n"),
    "open quotes": ("", "$ kubectl get 'a\n$ kubectl get \"b\n"),
    "heredocs": ("", "cat <<EOF > a%d.yaml\na: b\nEOF\n"),
    "names": ("```\n", "# a%d.yaml\nresources: [a.yaml]\n"),
    "blocks": ("", "See `helm lint a` in a%d.yaml\n```\na: {{ .Values.b }}\n```\n"),
    "stars": (OPEN + "  a: ", "**a *"),
}


@pytest.mark.parametrize("name", LONG)
def test_time_grows_in_proportion_to_size(name):
    start, unit = LONG[name]

    def seconds(size):
        text = start + "".join(unit.replace("%d", str(n)) for n in range(size // len(unit))) + "x:\n-->\n" + OPEN
        began = time.process_time()
        read = report.read(text.encode(), "report")
        composing.files(read, plan(read), None)
        return time.process_time() - began

    # Eight times the text would take a quadratic search 64 times as long.
    assert seconds(200_000) < 24 * seconds(25_000) + 0.2
