"""Find the file of a class that the author provides. Loading an assignment does this, even without a JDK."""

from grader.model.submission import SourceFile


def file_defining(name: str, files: list[SourceFile]) -> SourceFile | None:
    """As javac does, by the file's name. Only a class that is not public can lie in another."""
    if named := next((file for file in files if file.name == f"{name}.java"), None):
        return named
    from grader.languages.java.patterns import TYPE_HEADER, mask

    for file in files:
        code = mask(file.text)
        for header in TYPE_HEADER.finditer(code):
            is_nested = code.count("{", 0, header.start()) > code.count("}", 0, header.start())
            if header[1] == name and not is_nested:
                return file
    return None
