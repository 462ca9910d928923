"""`grader new --from` for a solution of several files: a program with its classes, a Maven project, a package."""

import os
from textwrap import dedent

import pytest
from support import edit, grade, lost, run, write
from test_names import derived

TILL = {
    "src/main/java/shop/till/Till.java": """
        package shop.till;
        public class Till {
            private int sum, count;
            public void ring(int price) { assert price >= 0; sum += price; count++; }
            public int sum() { return sum; }
            public int count() { return count; }
        }
        """,
    "src/main/java/shop/App.java": """
        package shop;
        import java.util.Scanner;
        import shop.till.Till;
        public class App {
            static int number(Scanner in) { return Integer.parseInt(in.nextLine()); }
            public static void main(String[] args) {
                Scanner in = new Scanner(System.in);
                Till till = new Till();
                till.ring(number(in));
                till.ring(number(in));
                System.out.println("To pay: " + till.sum());
            }
        }
        """,
}
PROJECT = {
    "pom.xml": "<project><properties><sonar.token>hunter2</sonar.token></properties></project>\n",
    "mvnw": "#!/bin/sh\n",
    ".mvn/wrapper/maven-wrapper.properties": "distributionUrl=https://ada:hunter2@example.org/maven.zip\n",
    "gradle.properties": "org.gradle.caching=true\nrepoPass=hunter2\n",
    "src/main/resources/db.properties": "hunter2",
    "src/test/java/shop/TillTest.java": "class TillTest { /* hunter2 */ }",
    "target/generated-sources/Made.java": "class Made { int hunter2() { return 2; } }",
}


@pytest.mark.thorough
def test_a_maven_program_keeps_its_classes_and_one_mistake_costs_one_item(tmp_path):
    solution = {path: dedent(text) for path, text in TILL.items()}
    assignment, _ = derived(tmp_path, solution | PROJECT, "$ java -cp target/classes shop.App\n3\n4\n", "--hidden", "0")
    assert [item.id for item in grade(solution, assignment).items] == ["ring", "sum", "count", "app"]
    assert lost(grade(edit(solution, "return sum;", "return sum + 1;"), assignment)) == {"sum"}
    assert lost(grade(edit(solution, "To pay", "Owed"), assignment)) == {"app"}
    assert lost(grade(edit(solution, "return count;", "return 0;", "To pay", "Owed"), assignment)) == {"count", "app"}

    starter = tmp_path / "starter"
    assert run("handout", assignment, "--out", starter).returncode == 0
    assert all((starter / path).is_file() for path in [*solution, *list(PROJECT)[:4]])
    assert not [path for path in starter.rglob("*") if path.is_file() and b"hunter2" in path.read_bytes()]
    assert os.access(starter / "mvnw", os.X_OK)
    assert (starter / "src/main/java/shop/App.java").read_text().startswith("package shop;")
    assert "not written yet" in run("check", cwd=starter).stdout
    assert run("check", cwd=write(starter, solution)).returncode == 0


def test_a_python_package_keeps_its_folders_and_its_ways_of_importing(tmp_path):
    solution = {
        "src/shop/__init__.py": "RATE = 5\nfrom .money.tax import taxed\n",
        "src/shop/money/__init__.py": "",
        "src/shop/money/tax.py": "from .. import RATE\ndef taxed(price: int):\n    return price + price // RATE\n",
        "src/shop/__main__.py": "import shop\nprint(shop.taxed(int(input())))\n",
        "setup.py": "import setuptools\nsetuptools.setup()\n",
    }
    assignment, _ = derived(tmp_path, solution, "taxed(10)\n$ python -m shop\n20\n", "--hidden", "0")
    template = assignment / "template/python"
    assert {f"src/{path.relative_to(template)}" for path in template.rglob("*.py")} == solution.keys() - {"setup.py"}
    assert [(item.id, item.status) for item in grade(solution, assignment).items] == [
        ("taxed", "passed"),
        ("shop", "passed"),
    ]
    assert lost(grade(edit(solution, "RATE = 5", "RATE = 4"), assignment)) == {"taxed", "shop"}
