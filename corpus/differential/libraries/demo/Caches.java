package demo;

public class Caches {
    public static Object open() {
        return new Object();
    }
}
