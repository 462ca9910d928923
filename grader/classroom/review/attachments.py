"""Give a browser a file to save."""

import io

from flask import Response, send_file


def download(content: bytes, name: str) -> Response:
    """Never shown: a student's HTML file would run as one of our own pages."""
    name = "".join(letter if letter.isprintable() else "_" for letter in name)
    return send_file(io.BytesIO(content), "application/octet-stream", as_attachment=True, download_name=name)
