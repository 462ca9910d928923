def after(n):
    return n + 1


def before(n):
    return n - 1


def poem():
    return "one, two"
