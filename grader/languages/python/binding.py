"""Match declared members to a Python class, in either the handout's spelling or PEP 8's."""

from grader.languages.base import Binding, Place, missing
from grader.model.calls import Json
from grader.model.result import Location
from grader.model.spec import Member, loose, snake_case

_SPECIAL = {"toString": ("str", "__str__", "__repr__"), "equals": ("eq", "__eq__")}


def bind(member: Member, description: Json, classes: dict[str, Place]) -> Binding:
    if member.kind == "field":
        return _field(member, description["attributes"], classes[member.owner].name)
    methods = {method["name"]: method for method in description["methods"]}
    how, *special = _SPECIAL.get(member.name, ("method",))
    spellings = ["__init__"] if member.kind == "constructor" else [snake_case(member.name), member.name, *special]
    if member.name_contains:
        like = [name for name in methods if loose(member.name_contains) in loose(name)]
        spellings += sorted(like, key=lambda name: (name.startswith("_"), len(name)))
    found = [methods[name] for name in spellings if name in methods]
    # A template's stub may be left standing beside the student's method in the other spelling.
    found.sort(key=lambda method: (method.get("stub", False), not _fits(member, method)))
    has_attribute = member.attribute and member.attribute in description["attributes"]
    if has_attribute and (not found or found[0].get("stub")):
        return Binding(member.attribute, {"name": member.attribute, "how": "attribute"})
    if not found:
        if member.kind == "constructor" and not member.parameters:
            return Binding("__init__", {"name": "__init__", "how": "method"})
        wanted_name = special[0] if special else spellings[0]
        return missing(f"{member.owner} has no {member.kind} {wanted_name}.", wanted_name, list(methods))
    method = found[0]
    name = method["name"]
    location = Location(str(method["file"]), int(method["line"]), name) if "file" in method else None
    if method["property"] and member.attribute:
        return Binding(name, {"name": name, "how": "attribute"}, location=location)
    if not _fits(member, method):
        wanted = ["self"] * (not member.static) + [snake_case(parameter.name) for parameter in member.parameters]
        seen = "a property (remove @property)" if method["property"] else f"{name}({', '.join(method['parameters'])})"
        problem = f"Expected {name}({', '.join(wanted)}), found {seen}."
        return Binding(name, mistake="wrong-signature", problem=problem, location=location)
    wire = {"name": name, "how": how if name in special else "method", "void": member.type == "void"}
    return Binding(name, wire, location=location)


def _fits(member: Member, method: Json) -> bool:
    # Called on the class, a method without @staticmethod takes its arguments from the first parameter on.
    count = len(member.parameters) - (member.static and not method.get("static", True))
    return not method["property"] and bool(method["least"] <= count <= method["most"])


def _field(member: Member, attributes: list[str], class_name: str) -> Binding:
    plain = snake_case(member.name)
    spellings = {prefix + name for prefix in ("", "_", f"_{class_name}__") for name in (plain, member.name)}
    name = next((name for name in attributes if name in spellings), plain)
    problem = f"This {member.owner} has no field {name}."
    return Binding(name, {"name": name, "how": "field"}, mistake="missing-member", problem=problem)


def undeclared_getters(description: Json) -> dict[str, Binding]:
    return {
        name: Binding(name, {"name": name, "how": "attribute" if method["property"] else "method", "void": False})
        for method in description["methods"]
        if not (name := method["name"]).startswith("_") and method["least"] <= 0 and not method.get("static")
    }
