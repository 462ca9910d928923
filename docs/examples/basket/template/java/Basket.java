public class Basket {
    public void add(String name, double price) {
        throw new UnsupportedOperationException("not written yet");
    }

    public double total() {
        throw new UnsupportedOperationException("not written yet");
    }
}
