"""What students are given for an assignment: its instructions and its starter files."""

import msgspec
from msgspec import Struct

from grader.assignment.files import content_digest, files_of
from grader.assignment.load import template_folder
from grader.model.cache import read_cached, write_cached
from grader.model.encodings import decode_text
from grader.model.errors import InputError
from grader.model.spec import Assignment
from grader.model.storage import digest, engine_digest


class Materials(Struct):
    """They have passed the same tests for a leaked solution as a handout does."""

    instructions: str = ""
    """As HTML."""
    starters: dict[str, bytes] = {}
    """By language, a zip."""
    problems: list[str] = []
    """For the staff: why something is not given out."""


def prepare_materials(assignment: Assignment) -> Materials:
    """This runs the checks, and can take some seconds."""
    template = template_folder(assignment)
    key = digest([engine_digest(), assignment.digest, *map(content_digest, files_of(template)), "materials"])
    if cached := read_cached(key):
        return msgspec.msgpack.decode(cached, type=Materials)
    materials = _made(assignment)
    if not materials.problems:
        write_cached(key, msgspec.msgpack.encode(materials))
    return materials


def _made(assignment: Assignment) -> Materials:
    from markdown_it import MarkdownIt

    from grader.authoring.handout.bundles import starter_files
    from grader.authoring.handout.checks import public_copy
    from grader.authoring.handout.leaks import refuse_copies
    from grader.authoring.handout.wheel import zipped

    materials, template = Materials(), template_folder(assignment)
    if (readme := template / "README.md").is_file():
        try:
            refuse_copies(assignment, {readme: readme.read_bytes()})
        except InputError as error:
            return Materials(problems=[f"Students get no instructions and no starter files. {error}"])
        markdown = MarkdownIt("js-default")  # It has tables, and shows any HTML as text.
        tokens = markdown.parse(decode_text(readme.read_bytes()))
        tokens = tokens[3:] if tokens and tokens[0].tag == "h1" else tokens  # The page has the title already.
        materials.instructions = markdown.renderer.render(tokens, markdown.options, {})
    for language in (each for each in assignment.provided if (template / each).is_dir()):
        try:
            files = starter_files(assignment, language, public_copy(assignment, [language]))
        except InputError as error:
            materials.problems.append(f"Students get no starter files for {language}. {error}")
        else:
            materials.starters[language] = zipped({f"{assignment.id}/{name}": data for name, data in files.items()})
    return materials
