import json
import socket
import sys
from pathlib import Path

import pytest
from support import (
    ROOT,
    edit,
    files_in,
    grade,
    hand_variants,
    item,
    java_behaviours,
    lost,
    named,
    refusal,
    run,
    variant,
    variants,
    write,
)

from grader.languages.java.running.literals import generated
from grader.languages.java.tools.jdk import Toolchain, _jdk_in, find_jdk
from grader.languages.notation.java import java_type
from grader.languages.runs import progressions

PLAIN = variant("plain", "java")
TWO_ITEMS = ["high-card", "has-flush"]


def in_high_card(code):
    return edit(PLAIN, "int best = 0;", f"int best = 0; if (best == 0) {{ {code} }}")


def ends_in_a_comment(repro):
    return repro.rpartition("\n")[2].startswith("//")


def behaviours(repros, files, folder):
    return java_behaviours(repros, files | {"Card.java": files_in("reference/hand", "java")["Card.java"]}, folder)


@pytest.mark.parametrize("name", hand_variants("java"))
def test_each_variant_gets_its_verdict(name):
    result = grade(variant(name, "java"))
    assert variants("hand")["java", name].differences(result) == []


@pytest.mark.parametrize(
    "files",
    [
        edit(PLAIN, "index < 0 || ", "", '", "', '","', "getValue() > cards", "getValue() >= cards"),
        edit(PLAIN, "cards = new Card[size]", "Card[] cards = new Card[size]", "i < numCards - 1", "i < numCards"),
        edit(PLAIN, "new Card[size]", "new Card[-size]", "k < numCards", "k < 5", "int numCards;", "int numCards, x;"),
    ],
    ids=["methods", "private-fields", "no-constructor"],
)
def test_repros_compile_and_show_the_fault(files, tmp_path):
    # A repro that ends in a comment leads up to a private field, which no program can print.
    repros = [failed.repro for failed in grade(files).to_mend() if failed.repro and not ends_in_a_comment(failed.repro)]
    wrong, right = behaviours(repros, files, tmp_path / "wrong"), behaviours(repros, PLAIN, tmp_path / "right")
    assert len(repros) == len(wrong) >= 1
    assert all(a != b for a, b in zip(wrong, right, strict=True))


def test_a_repro_reaches_private_and_overloaded_methods(tmp_path):
    right = variant("generic-and-boxed", "java")
    wrong = edit(right, "getValue() >= best", "getValue() > best", "if (card == null) throw", "if (false) throw")
    repros = [failed.repro for failed in grade(wrong, only=["high-card", "add-card-errors"]).to_mend()]
    assert behaviours(repros, wrong, tmp_path)[1].endswith("\n2 of Diamonds\n")


ACCIDENTS = {
    "endless-loop": "while (true) {}",
    "endless-output": 'while (true) System.out.println("x".repeat(500));',
    "out-of-memory": "var all = new java.util.ArrayList<int[]>(); while (true) all.add(new int[9999]);",
    "endless-recursion": "highCard();",
    "exit": "System.exit(0);",
    "waits-forever": "try { Thread.sleep(3000); Thread.sleep(3_600_000); } catch (InterruptedException e) {}",
    "process-died": "Runtime.getRuntime().halt(0);",
    "waits-for-input": "new java.util.Scanner(System.in).nextLine();",
    "thread-left-running": "new Thread(() -> { while (true) java.util.concurrent.locks.LockSupport.park(); }).start();",
    "static-initialiser": 'class Table { static int size = Integer.parseInt("many"); } best = Table.size;',
}


@pytest.mark.parametrize("mistake", ACCIDENTS)
def test_an_accident_costs_its_item_and_is_named(mistake):
    result = grade(in_high_card(ACCIDENTS[mistake]), only=TWO_ITEMS)
    assert (lost(result), named(result)) == ({"high-card"}, {mistake})


def test_the_portable_path():
    result = grade(in_high_card(ACCIDENTS["exit"]), only=TWO_ITEMS, portable=True)
    assert (lost(result), named(result), "landlock" in result.protections) == ({"high-card"}, {"exit"}, False)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux confines workers")
def test_the_jvm_is_confined(tmp_path):
    secret = write(tmp_path, {"secret.txt": "secret"}) / "secret.txt"

    def outcome(code):
        attempt = f'try {{ {code} }} catch (java.io.IOException e) {{ throw new Error("refused"); }}'
        result = grade(
            in_high_card(attempt + 'throw new Error("allowed" + System.getenv("HOME"));'), only=["high-card"]
        )
        return result.items[0].failures[0].message.rpartition(" ")[2]

    with socket.create_server(("127.0.0.1", 0)) as server:
        assert outcome(f'new java.net.Socket("127.0.0.1", {server.getsockname()[1]});') == "refused"
    assert outcome(f'new java.io.FileReader("{secret}");') == "refused"
    assert outcome(f'new java.io.FileWriter("{secret}");') == "refused"
    assert outcome('new ProcessBuilder("/bin/true").start();') == "refused"
    assert outcome('new java.io.FileWriter("own.txt").close();') == "allowednull"


def test_statics_are_fresh_for_each_check_and_properties_for_each_student():
    spoiler = edit(
        in_high_card('spoiled = true; System.setProperty("spoiled", "true");'),
        "int numCards;",
        "int numCards; static boolean spoiled;",
        "return true;",
        'return !spoiled && !Boolean.getBoolean("spoiled");',
    )
    assert lost(grade(spoiler, only=TWO_ITEMS)) == set()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("highCard()", "highCard(int n)", "Expected Card highCard(), found Card highCard(int)."),
        ("Card highCard", "Object highCard", "Expected Card highCard(), found Object highCard()."),
        ("highCard", "highcard", "Hand has no method Card highCard(). The nearest name is highcard."),
    ],
)
def test_signatures_are_shown_side_by_side(old, new, message):
    result = grade(edit(PLAIN, old, new), only=TWO_ITEMS)
    assert (lost(result), result.items[0].failures[0].message) == ({"high-card"}, message)


def test_a_trace_has_the_students_frames_only_and_unreached_lines_are_marked():
    files = in_high_card("\nnew Card(99, 0);\n")
    result = grade({"src/My Hand.java": files["Hand.java"]}, coverage="lines")
    lines = files["Hand.java"].split("\n")
    (place,) = item(result, "high-card").failures[0].trace
    assert (place.file, lines[place.line - 1], place.function) == ("src/My Hand.java", "new Card(99, 0);", "highCard")
    assert [lines[number - 1].split()[0] for number in result.sources[0].unreached] == ["for", "if", "return"]


def test_an_upload_as_it_comes():
    hand = "package lab.three;\nimport org.junit.Test;\nimport lab.cards.*;\n" + PLAIN["Hand.java"]
    with_main = hand.replace(
        "    public int getNumCards", "public static void main(String[] a) { Driver.go(); }\nint getNumCards"
    )
    result = grade(
        {
            "Lab/src/lab/three/Hand (2).java": with_main + "\nclass Card { int own; }\n",
            "Lab/src/lab/three/Driver.java": "class Driver { static void go() { nope } }",
            "Lab/src/lab/cards/Deck.java": "class Deck {",
            "Lab/test/HandTest.java": "import org.junit.Test;\nclass HandTest { Hand hand; }",
        }
    )
    assert (result.total, result.repairs, len(result.sources)) == (115, (), 1)


def test_without_a_jdk_java_gets_advice_and_python_is_graded(tmp_path):
    bare = {"PATH": str(tmp_path), "JAVA_HOME": ""}
    assert "Install a JDK" in refusal("grade", ROOT / "reference/hand/java", "-a", "hand", env=bare)
    assert "100/100" in run("grade", ROOT / "reference/hand/python", "-a", "hand", env=bare).stdout
    assert "Install a JDK" in run("doctor", env=bare).stdout
    assert f"JDK {find_jdk().version}" in run("doctor").stdout


@pytest.mark.thorough
def test_the_newest_jdk_at_hand_gives_the_same_result(tmp_path):
    homes = [*Path("/usr/lib/jvm").glob("*"), ROOT / ".venv/jdk/lib/jvm", find_jdk().home]
    newest = max(filter(None, map(_jdk_in, homes)), key=lambda jdk: jdk.major)
    files = edit(in_high_card(ACCIDENTS["exit"]), "new Card[size]", "new Card[-size]", "return numCards;", "return")
    files["Hand.java"] += "static void main(String[] outside) {}\n"
    folder = write(tmp_path / "work", files)
    run("grade", folder, "-a", "hand", "--json", tmp_path / "r.json", env={"JAVA_HOME": str(newest.home)})
    items = json.loads((tmp_path / "r.json").read_text())["items"]
    assert [(i["points"], i["repro"]) for i in items] == [(i.points, i.repro) for i in grade(files).items]


def test_both_kinds_of_jvm_start_from_a_class_data_archive():
    """Grading works without them, only more slowly, so nothing else would show that the rehearsal has broken."""
    toolchain = Toolchain(portable=False)
    for main_class in ("Compiler", "Worker"):
        assert any("SharedArchiveFile" in word for word in toolchain.launch(main_class, 128, 1).command)


def test_a_long_list_that_holds_a_null_is_not_written_as_a_stream_of_numbers():
    runs = progressions([1.5] * 40 + [None])
    assert generated(runs, java_type("List", (java_type("Double"),))) is None


@pytest.mark.parametrize("stack_kb", range(960, 980, 4))
def test_the_trace_of_an_endless_recursion_survives_wherever_the_stack_runs_out(stack_kb, monkeypatch):
    # While a collection is only partly compiled, the stack tends to run out in the middle of a change to it.
    flags = f"-Xss{stack_kb}k", "-XX:CompileCommand=quiet", "-XX:CompileCommand=exclude,java.util.ArrayDeque::inc"
    launch = Toolchain.launch

    def with_flags(toolchain, main_class, *arguments):
        return launch(toolchain, main_class, *arguments, *(flags if main_class == "Worker" else ()))

    monkeypatch.setattr(Toolchain, "launch", with_flags)
    failure = grade(variant("text-calls-itself", "java"), only=["to-string"]).items[0].failures[0]
    assert [place.function for place in failure.functions] == ["toString"]
