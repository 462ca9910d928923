class Card:
    """One playing card."""

    def __init__(self, face, suit):
        self._face = face
        self._suit = suit

    @property
    def face(self):
        return self._face

    @face.setter
    def face(self, value):
        self._face = value

    @property
    def suit(self):
        return self._suit

    @suit.setter
    def suit(self, value):
        self._suit = value

    def __eq__(self, other):
        return isinstance(other, Card) and (self.face, self.suit) == (other.face, other.suit)

    def __str__(self):
        return f"{self.face} of {self.suit}"
