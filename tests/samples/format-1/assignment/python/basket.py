class Basket:
    def __init__(self):
        self._total = 0.0

    def add(self, name, price):
        if price < 0:
            raise ValueError("a price cannot be negative")
        self._total += price

    def total(self):
        return self._total
