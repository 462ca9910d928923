import random
from collections import Counter


def mean(values):
    if not values:
        raise ValueError("there are no values")
    return sum(values) / len(values)


def double_all(values):
    values[:] = [2 * value for value in values]


def tally(words):
    return Counter(words)


def count_down(start):
    for number in range(start, 0, -1):
        print(number)


class Die:
    def roll(self):
        return random.randint(1, 6)


if __name__ == "__main__":
    dice = int(input("How many dice? "))
    print("The sum is", sum(Die().roll() for _ in range(dice)))
