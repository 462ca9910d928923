"""JUnit XML, as GitLab reads it."""

from xml.etree import ElementTree

from grader.model.result import Result
from grader.report.text import inert, test_outcome

MAX_TEXT = 50_000


def junit_xml(result: Result) -> str:
    suite = ElementTree.Element("testsuite", name=result.assignment, tests=str(len(result.items)))
    for item in result.items:
        # The score stays out of the name, by which GitLab follows a test from one pipeline to the next.
        case = ElementTree.SubElement(suite, "testcase", classname=result.assignment, name=item.id)
        outcome, text = test_outcome(result, item)
        if outcome != "passed":
            text = inert(text).replace("[[ATTACHMENT|", "[[ATTACHMENT |")[:MAX_TEXT]
            ElementTree.SubElement(case, outcome, message=text.partition("\n")[0]).text = text
        if item.failures and item.failures[0].location:
            case.set("file", inert(item.failures[0].location.file))
    for attribute, tag in (("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
        suite.set(attribute, str(len(suite.findall(f"*/{tag}"))))
    root = ElementTree.Element("testsuites")
    root.append(suite)
    ElementTree.indent(root)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + ElementTree.tostring(root, "unicode") + "\n"
