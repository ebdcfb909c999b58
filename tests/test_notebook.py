"""The example notebook, and the cell magic's refusals, in a real kernel."""

from pathlib import Path

import pytest

nbclient = pytest.importorskip("nbclient")
nbformat = pytest.importorskip("nbformat")

EXTRA = [
    "%%relmodel\nsig A {}\nrun { some B }",
    "%%relmodel -c Absent\nsig A {}",
    "%%relmodel --wrong\nsig A {}",
    '%%relmodel -c run$1 -n 2 --hide f --scope "exactly 1 A"\nsig A { f: set A }\nrun {}',
]


def test_the_example_and_the_magic(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    notebook = nbformat.read(Path(__file__).parents[1] / "examples" / "friends.ipynb", 4)
    notebook.cells += [nbformat.v4.new_code_cell(source) for source in EXTRA]
    nbclient.NotebookClient(notebook, timeout=120, startup_timeout=120, allow_errors=True).execute()
    outputs = [cell.outputs for cell in notebook.cells if cell.cell_type == "code"]
    assert [output for each in outputs for output in each if output.output_type == "error"] == []
    _, magic, result, number, instance, trace, diagram, refused, absent, wrong, options = outputs

    def html(each):
        return "".join(output.get("data", {}).get("text/html", "") for output in each)

    assert "check Symmetric: FALSE" in html(magic) and html(magic).count("<svg") == 2
    assert "Person$3" in html(result) and "<svg" in html(instance)
    assert number[0].data["text/plain"] == "8"
    assert "door: Open (was Closed)" in html(trace) and "<script" not in html(trace)
    assert "friends: set Person" in html(diagram)
    assert "&lt;cell&gt;:3:12" in html(refused)
    assert "no command matches `Absent`" in absent[0].text
    assert "usage: %%relmodel" in wrong[0].text
    assert "instance 2" in html(options) and ">f</text>" not in html(options)
