"""Test commands as methods, and their YAML declarations."""

import json
import sys
from pathlib import Path

import pytest

import benchbench as bb
from benchbench.utils import operating_system
from tests.plugins.project import MEANS, SAMPLES, SETS, assert_close, enrich, score

_SET_MEANS_SCRIPT = """
    import sys
    expression, sets, out = (open(p, m, encoding="utf-8") for p, m in zip(sys.argv[1:], "rrw"))
    rows = {gene: values for gene, *values in map(str.split, expression)}
    print("set", *rows["gene"], sep="\\t", file=out)
    for name, _, *genes in (line.rstrip().split("\\t") for line in reversed(list(sets))):
        means = [sum(map(float, column)) / len(genes) for column in zip(*map(rows.get, genes))]
        print(name, *means, sep="\\t", file=out)
    out.close()
"""


def write_declaration(project, script, *arguments, keys="kind: test\nnull: both"):
    project.write("methods/my script.py", script)
    command = json.dumps([sys.executable, "my script.py", *arguments])
    return project.write("methods/mine.yaml", f"format: 1\ncommand: {command}\n{keys}")


def test_score_command_runs_in_process_and_on_worker(project):
    write_declaration(
        project, _SET_MEANS_SCRIPT, "{expression}", "{sets}", "{out}", keys="kind: score"
    )
    assert_close(score("mine"), MEANS)
    assert project.run("mine").results()["p_value"].notna().sum() == 9


def test_arguments_are_not_interpreted_by_shell(project):
    script = """
        import json, sys
        record, design, out, *rest = sys.argv[1:]
        open(record, "w").write(json.dumps([open(design).read(), rest]))
        open(out, "w").write("set\\tp_value\\n007\\t0.25\\n")
    """
    record_path, marker = project.directory / "seen.json", project.directory.parent / "injected"
    text = f"a b; touch {marker} $(touch {marker}) `touch {marker}` '\" * {{out}}"
    arguments = [
        str(record_path),
        "{design}",
        "{out}",
        "--text={text}",
        "{sizes}",
        "{{x}}",
        "$HOME",
        ">",
    ]
    keys = "kind: test\nnull: both\noptions: {text: plain, sizes: [1, 2]}"
    write_declaration(project, script, *arguments, keys=keys)

    table = enrich("mine", text=text, block="pair", keep_order=True)

    design, extra_arguments = json.loads(record_path.read_text())
    assert extra_arguments == [f"--text={text}", "1,2", "{x}", "$HOME", ">"]
    assert not marker.exists()
    assert design.splitlines()[:3] == ["sample\tgroup\tblock", "s0\tcontrol\t1", "s1\tcase\t1"]
    assert len(design.splitlines()) == 1 + len(SAMPLES)
    assert table["p_value"].dropna().to_dict() == {"007": 0.25}
    assert len(table) == len(SETS)


@pytest.mark.parametrize(
    ("script", "expected_text"),
    [
        ("raise SystemExit('test failure')", "1.\ntest failure"),
        ("print('all done')", "{out}"),
        ("import sys; open(sys.argv[1], 'w').write('set\\tp_value\\nfirst\\t2')", "[0, 1]"),
    ],
)
def test_command_failure_reports_declaration_and_cause(project, script, expected_text):
    path = write_declaration(project, script, "{out}")
    with pytest.raises(bb.InputError) as exc_info:
        enrich("mine")
    assert str(exc_info.value).startswith(f"{path}:2: mine ")
    assert expected_text in str(exc_info.value)


@pytest.mark.parametrize(
    ("lines", "line", "expected_text"),
    [
        ("kind: score|command: program {out} > log", 3, "'program {out} > log'"),
        ("kind: score|command: [program, '{expresion}', '{out}']", 3, "'expression'"),
        ("kind: score|command: [program]", 3, "{out}"),
        ("kind: score|command: [not-a-program, '{out}']", 3, "not-a-program"),
        ("kind: test|blocks: maybe|null: both|command: [x]", 3, "'maybe'"),
        ("kind: scor|command: [program, '{out}']", 2, "'score'"),
        ("kind: test|null: competative|command: [program, '{out}']", 3, "'competitive'"),
        ("kind: score|comand: [program, '{out}']", 3, "'command'"),
        ("kind: score|r: {file: absent.R, function: f}", 3, "absent.R"),
        ("kind: score|inputs: [genes]|r: {file: mine.yaml, function: f}", 3, "'genes'"),
    ],
)
def test_declaration_error_reports_line_number(project, lines, line, expected_text):
    path = project.write("methods/mine.yaml", f"format: 1|{lines}".replace("|", "\n"))
    with pytest.raises(bb.InputError) as exc_info:
        project.run("mine")
    assert f"{path}:{line}:" in str(exc_info.value)
    assert expected_text in str(exc_info.value)


@pytest.mark.parametrize("shebang", ["#!/usr/bin/env -S python -u", "#!/absent/python\r", ""])
def test_script_runs_through_its_shebang_on_mocked_windows(project, monkeypatch, shebang):
    monkeypatch.setattr(operating_system, "IS_WINDOWS", True)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent))
    # The script has no execute permission, so only an interpreter can start it.
    script = project.write("methods/_means.py", _SET_MEANS_SCRIPT)
    script.write_text(f"{shebang}\n{script.read_text()}")
    command = json.dumps(["_means.py", "{expression}", "{sets}", "{out}"])
    project.write("methods/mine.yaml", f"format: 1\nkind: score\ncommand: {command}")
    if shebang:
        assert_close(score("mine"), MEANS)
    else:
        with pytest.raises(bb.InputError, match=r"_means\.py.*`command`"):
            score("mine")
