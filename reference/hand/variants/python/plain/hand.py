from card import Card


class Hand:
    HIGH_CARD, PAIR, TWO_PAIRS, THREE_OF_A_KIND, FLUSH, FOUR_OF_A_KIND = range(6)

    def __init__(self, size):
        self.cards = [None] * size
        self.num_cards = 0

    def get_total_value(self):
        total = 0
        for i in range(self.num_cards):
            total += self.cards[i].get_value()
        return total

    def get_num_cards(self):
        return self.num_cards

    def add_card(self, card):
        if card is None:
            raise ValueError("that is not a card")
        if self.num_cards >= len(self.cards):
            raise RuntimeError("no room")
        self.cards[self.num_cards] = card
        self.num_cards += 1

    def __str__(self):
        text = ""
        for i in range(self.num_cards):
            if i > 0:
                text += ", "
            text += self.cards[i].get_abbrev()
        return "[" + text + "]"

    def get_card(self, index):
        if index < 0 or index >= self.num_cards:
            raise ValueError("bad index")
        return self.cards[index]

    def play_card(self, position):
        if position < 0 or position >= self.num_cards:
            raise ValueError("bad position")
        played = self.cards[position]
        for i in range(position, self.num_cards - 1):
            self.cards[i] = self.cards[i + 1]
        self.num_cards -= 1
        return played

    def high_card(self):
        best = 0
        for i in range(1, self.num_cards):
            if self.cards[i].get_value() > self.cards[best].get_value():
                best = i
        return self.cards[best]

    def num_cards_of_rank(self, rank):
        count = 0
        for i in range(self.num_cards):
            if self.cards[i].get_rank() == rank:
                count += 1
        return count

    def has_flush(self):
        for k in range(1, self.num_cards):
            if self.cards[k].get_suit() != self.cards[0].get_suit():
                return False
        return True

    def tally(self):
        counts = [0] * (Card.KING + 1)
        for card in self.cards[: self.num_cards]:
            counts[card.get_rank()] += 1
        return sorted(counts, reverse=True)

    def has_pair(self):
        return self.tally()[0] >= 2

    def has_two_pairs(self):
        return self.tally()[1] >= 2

    def has_three_of_a_kind(self):
        return self.tally()[0] >= 3

    def has_four_of_a_kind(self):
        return self.tally()[0] >= 4

    def hand_type(self):
        most, second = self.tally()[:2]
        if most >= 4:
            return Hand.FOUR_OF_A_KIND
        if len({card.get_suit() for card in self.cards[: self.num_cards]}) == 1:
            return Hand.FLUSH
        if most == 3:
            return Hand.THREE_OF_A_KIND
        if most == 2:
            return Hand.TWO_PAIRS if second == 2 else Hand.PAIR
        return Hand.HIGH_CARD
