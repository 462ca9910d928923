public class Basket {
    private double total;

    public void add(String name, double price) {
        if (price < 0) {
            throw new IllegalArgumentException("a price cannot be negative");
        }
        total += price;
    }

    public double total() {
        return total;
    }
}
