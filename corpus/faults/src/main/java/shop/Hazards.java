package shop;

import java.util.concurrent.CountDownLatch;

/** Faults that hang or end a JVM, and tests that cannot be believed. */
public class Hazards {
    public static int digits(int number) {
        int digits = 0;
        while (number != 0) {
            number = shifted(number);
            digits++;
        }
        return digits;
    }

    private static int shifted(int number) {
        return number > 99 ? number / 10 : smaller(number);
    }

    private static int smaller(int number) {
        StringBuilder text = new StringBuilder(Integer.toString(number));
        while (text.length() > 1) {
            text.deleteCharAt(0); // skip killed
        }
        return number / 10;
    }

    public static void open(CountDownLatch gate) {
        gate.countDown(); // skip killed
    }

    public static void require(boolean isFine) {
        if (isFine) { // condition killed
            return;
        }
        System.exit(3); // skip not-run
    }

    public static long[] table(int rows) {
        return new long[rows / 20_000]; // arithmetic killed, return killed
    }

    public static int onlyFlaky(int flaky) {
        return flaky;
    }

    public static int onlyFailing(int number) {
        return number; // return not-run
    }
}
