class Card:
    def __init__(self, cardFace, cardSuit):
        self.__face = cardFace
        self.__suit = cardSuit

    def getFace(self):
        return self.__face

    def getSuit(self):
        return self.__suit

    def setFace(self, newFace):
        self.__face = newFace

    def setSuit(self, newSuit):
        self.__suit = newSuit

    def __str__(self):
        return self.__face + " of " + self.__suit

    def __eq__(self, other):
        if not isinstance(other, Card):
            return False
        return self.__face == other.getFace() and self.__suit == other.getSuit()
