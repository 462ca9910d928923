"""Match declared members to a Java class, with overloads, boxing and generics as students write them."""

import re

from grader.languages.base import Binding, Place, missing
from grader.languages.java.repair import signature
from grader.model.calls import Json
from grader.model.spec import Member, loose

_UNBOXED = {"Integer": "int", "Character": "char"}
_UNBOXED |= {name: name.lower() for name in ("Boolean", "Long", "Short", "Byte", "Double", "Float")}
_FAMILIES = (
    {"List", "ArrayList", "LinkedList", "Collection", "Iterable"},
    {"Set", "HashSet", "LinkedHashSet", "TreeSet", "Collection", "Iterable"},
    {"Map", "HashMap", "LinkedHashMap", "TreeMap"},
)


def bind(member: Member, description: Json, classes: dict[str, Place]) -> Binding:
    own_names = {place.name: declared for declared, place in classes.items()}
    of_kind = [found for found in description["members"] if found["kind"] == member.kind]
    named = [found for found in of_kind if found["name"] == member.name or member.kind == "constructor"]
    if member.name_contains:
        like = [found for found in of_kind if loose(member.name_contains) in loose(found["name"])]
        named += sorted(like, key=lambda found: (found["private"], len(found["name"])))
    if not named:
        wanted = f"{member.type} {member.name}" if member.kind == "field" else signature(member)
        return missing(
            f"{member.owner} has no {member.kind} {wanted}.", member.name, [found["name"] for found in of_kind]
        )
    if member.kind == "field":
        return _binding(named[0], {"how": "field"})
    fitting = [found for found in named if _takes(found, member, own_names)]
    fitting.sort(key=lambda found: (not _returns(found, member, own_names), found["parameters"].count("Object")))
    if fitting and _returns(fitting[0], member, own_names):
        return _binding(fitting[0] | {"overloaded": len(named) > 1}, {"how": "method", "void": member.type == "void"})
    mistyped = [found for found in description["members"] if found["kind"] == "method" and found["name"] in own_names]
    if member.kind == "constructor" and mistyped:
        problem = f"Expected {signature(member)}, found {_found_signature(mistyped[0])}."
        return Binding(mistyped[0]["name"], mistake="void-constructor", problem=problem)
    seen = " and ".join(dict.fromkeys(map(_found_signature, fitting or named)))
    mistake = "wrong-return-type" if fitting else "wrong-signature"
    return Binding(named[0]["name"], mistake=mistake, problem=f"Expected {signature(member)}, found {seen}.")


def _binding(found: Json, wire: dict[str, Json]) -> Binding:
    wire = {"name": found["name"], "identity": found.get("identity")} | wire
    return Binding(found["name"], wire, found=found)


def _found_signature(found: Json) -> str:
    result = "" if found["kind"] == "constructor" else f"{'static ' * found['static']}{found['type']} "
    return f"{result}{found['name']}({', '.join(found['parameters'])})"


def _same_type(found: str, declared: str, own_names: dict[str, str]) -> bool:
    def plain(name: str) -> str:
        erased = re.sub(r"<.*>|\s", "", name)
        return re.sub(r"\w+", lambda word: own_names.get(word[0]) or _UNBOXED.get(word[0], word[0]), erased)

    pair = {plain(found), plain(declared)}
    return len(pair) == 1 or any(pair <= family for family in _FAMILIES)


def _takes(found: Json, member: Member, own_names: dict[str, str]) -> bool:
    return (
        (found["static"] or not member.static)
        and len(found["parameters"]) == len(member.parameters)
        and all(
            name == "Object" or _same_type(name, parameter.type, own_names)
            for name, parameter in zip(found["parameters"], member.parameters, strict=True)
        )
    )


def _returns(found: Json, member: Member, own_names: dict[str, str]) -> bool:
    return member.type in ("void", "Object") or found["generic"] or _same_type(found["type"], member.type, own_names)


def undeclared_getters(description: Json) -> dict[str, Binding]:
    return {
        found["name"]: _binding(found, {"how": "method", "void": False})
        for found in description["members"]
        if found["kind"] == "method" and not found["private"] and not found["parameters"]
        if re.search(r"\[\]|List|Collection|Object", found["type"])
    }
