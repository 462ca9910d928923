def mean(values):
    raise NotImplementedError


def double_all(values):
    raise NotImplementedError


def tally(words):
    raise NotImplementedError


def count_down(start):
    raise NotImplementedError


class Die:
    def roll(self):
        raise NotImplementedError


if __name__ == "__main__":
    raise NotImplementedError
