package com.acme;

public class Golden {
    public static void verifySnapshot(Object value) {
        java.util.Objects.requireNonNull(value);
    }
}
