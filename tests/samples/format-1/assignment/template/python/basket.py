class Basket:
    def __init__(self):
        raise NotImplementedError

    def add(self, name, price):
        raise NotImplementedError

    def total(self):
        raise NotImplementedError
