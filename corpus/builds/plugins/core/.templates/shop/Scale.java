package shop;

class Scale {
    static int of(int amount) {
        return amount * 10;
    }
}
