"""Check the package layout: unique class names, package sizes, and a mirrored test tree."""

import ast
from collections import Counter

from tests.support import ROOT

PACKAGE, TESTS = ROOT / "benchbench", ROOT / "tests"


def test_class_and_constant_names_are_unique():
    statements = [
        node for path in PACKAGE.rglob("*.py") for node in ast.parse(path.read_bytes()).body
    ]
    classes = [node.name for node in statements if isinstance(node, ast.ClassDef)]
    targets = [node.targets[0] for node in statements if isinstance(node, ast.Assign)]
    aliases = {target.id for target in targets if isinstance(target, ast.Name)}
    name_counts = Counter([*classes, *aliases])
    assert len(classes) > 100
    assert [name for name, count in name_counts.items() if count > 1] == []


def test_no_package_has_over_30_modules():
    sizes = Counter(path.parent for path in PACKAGE.rglob("[!_]*.py"))
    assert [directory for directory, size in sizes.items() if size > 30] == []


def test_test_directories_mirror_the_package():
    directories = {path.parent.relative_to(TESTS) for path in TESTS.rglob("test_*.py")}
    test_only_directories = {
        directory.name for directory in directories if not (PACKAGE / directory).is_dir()
    }
    assert test_only_directories == {"reference", "releases"}  # these test stored outputs
