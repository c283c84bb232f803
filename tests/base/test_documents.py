import json
import subprocess
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from kuberepro.base import documents
from kuberepro.base.errors import BadFiles
from kuberepro.downloads import packages
from kuberepro.downloads.store import Store

AWKWARD = [
    "yes",
    "no",
    "on",
    "off",
    "y",
    "n",
    "Y",
    "N",
    "yEs",
    "True",
    "tRue",
    "~",
    "null",
    "Null",
    "0644",
    "0o644",
    "0888",
    "0x1F",
    "0b101",
    "-0b11",
    "+12",
    "1_000",
    "_1",
    "1e3",
    "1.0e3",
    "1.5e+3",
    "12e03",
    "1.0",
    "1.30",
    ".5",
    "-.5",
    "1.",
    "0.1.2",
    "1:30",
    "22:22",
    "2024-01-02",
    "2024-01-02T03:04:05Z",
    "=",
    "<<",
    "9223372036854775807",
    "9223372036854775808",
    "1e999",
    "-",
    "0x",
    "00",
    "-0",
    '"yes"',
    "'0644'",
]

values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-(2**63), 2**63 - 1)
    | st.text(st.characters(codec="utf-8", categories=["L", "N", "P", "S"])),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text("abc<:y0 ", max_size=3), inner, max_size=4),
    max_leaves=12,
)


def parse(text):
    return documents.parse(text.encode() if isinstance(text, str) else text, Path("file.yaml"))


def problem(text):
    with pytest.raises(BadFiles) as caught:
        parse(text)
    (only,) = caught.value.problems
    return only.line, only.message


def test_values_are_what_the_real_kubectl_makes_of_them():
    lines = [f"  k{index}: {text}" for index, text in enumerate(AWKWARD) if text != "-"]
    lines += ["  binary: !!binary aGk=", "  text: !!str 12", "  keys: {on: 1, 0644: 2, 1.50: 3}"]
    lines += [
        "  a: &a {p: 1}",
        "  after: {p: 2, <<: *a}",
        "  before: {<<: *a, p: 2}",
        "  many: {<<: [*a, {p: 3, q: 4}]}",
    ]
    text = "apiVersion: example.com/v1\nkind: Thing\nmetadata: {name: t}\nspec:\n" + "\n".join(lines)
    kubectl = packages.kubectl(Store(), "1.29.4").path / "bin/kubectl"
    argv = [kubectl, "label", "--local", "-f", "-", "a=b", "-o", "json"]
    theirs = json.loads(subprocess.run(argv, input=text, text=True, capture_output=True, check=True, env={}).stdout)[
        "spec"
    ]
    ours = parse(text)[0]["spec"]
    assert float(theirs.pop(big := f"k{AWKWARD.index('9223372036854775808')}")) == ours.pop(big)
    assert json.dumps(ours, sort_keys=True) == json.dumps(theirs, sort_keys=True)


@given(st.dictionaries(st.just("top"), values, min_size=1), st.sampled_from([None, 2, "\t"]))
def test_json_reads_back_the_same(value, indent):
    assert parse(json.dumps(value, indent=indent, ensure_ascii=False)) == [value]


@pytest.mark.unit
@given(st.text("ab: -[]{}&*!|>'\"#\n\t\xa0?%<,", max_size=30))
def test_any_text_gives_documents_or_a_problem_with_a_line(text):
    try:
        json.dumps(parse(text))
    except BadFiles as error:
        assert 1 <= error.problems[0].line <= text.count("\n") + 2


CLEAN = "a:\n  b: [1, é]\n  c: |\n    x\n    y\n"


@pytest.mark.unit
@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n"),
        f"---\n# nothing\n---\n{CLEAN}---\n",
        CLEAN.replace("a:", "a:   # why"),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(saved):
    assert parse(saved) == [yaml.safe_load(CLEAN)]


@pytest.mark.unit
@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("a:\n\tb: 1\n", 2, "tab"),
        ("a: 1\nmetadata:\n\xa0\xa0name: x\n", 3, "non-breaking space"),
        ("a:\n  b:\xa01\n", 2, "non-breaking space"),
        ("kind: A\nx: 1\nkind: B\n", 3, "'---' missing"),
        ("```yaml\na: 1\n```\n", 1, "Markdown fence"),
        ("a: .inf\n", 1, "no JSON form"),
        ("a: 1\nb: {{ x }}\n", 2, "quote"),
        ("a: &x [*x]\n", 1, "no complete anchor"),
        ("a: 1\nb: caf\xe9 au lait\n".encode("latin-1"), 2, "UTF-8"),
    ],
)
def test_what_would_be_misread_names_its_line_and_cause(text, line, cause):
    found_line, message = problem(text)
    assert (found_line, cause in message) == (line, True), message


@pytest.mark.unit
def test_limits():
    laughs = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 60))
    chain = "a0: &a0 [x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}]\n" for n in range(1, 300))
    assert "aliases expanded" in problem(laughs)[1]
    assert "deeper" in problem("[" * 100_000)[1]
    assert "deeper" in problem(chain)[1]
    assert "larger" in problem(b"#" * (documents.MAX_BYTES + 1))[1]


@pytest.mark.unit
def test_versions_stay_as_written_outside_manifests():
    (tree,) = documents.parse(b"proof: {1.30: no}\ncreate: {mode: 0644}", Path("file"), {"create"})
    assert tree == {"proof": {"1.30": "no"}, "create": {"mode": 420}}
