import java.util.*;

public class Tools {
    public static double mean(int[] values) {
        throw new UnsupportedOperationException("not written yet");
    }

    public static void doubleAll(int[] values) {
        throw new UnsupportedOperationException("not written yet");
    }

    public static Map<String, Integer> tally(List<String> words) {
        throw new UnsupportedOperationException("not written yet");
    }

    public static void countDown(int from) {
        throw new UnsupportedOperationException("not written yet");
    }

    public static void main(String[] args) {
        throw new UnsupportedOperationException("not written yet");
    }
}

class Die {
    public int roll() {
        throw new UnsupportedOperationException("not written yet");
    }
}
