package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import org.junit.jupiter.api.Test;

class PileTest {
    @Test
    void lastInFirstOut() {
        Pile<Integer> pile = Pile.empty();
        pile.push(1);
        pile.push(2);
        assertEquals(2, pile.pop());
    }
}
