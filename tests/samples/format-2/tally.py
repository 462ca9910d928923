class Tally:
    def __init__(self):
        self._seen = []

    def add(self, word: str) -> None:
        if not word:
            raise ValueError("no word")
        self._seen.append(word)

    def size(self) -> int:
        return len(self._seen)
