package com.acme;

public class Sensors {
    public static int read() {
        return 3;
    }
}
