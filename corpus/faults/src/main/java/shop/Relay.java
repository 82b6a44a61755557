package shop;

import java.util.ArrayList;
import java.util.List;

/** Faults that show only in what one test leaves to a later one. */
public class Relay {
    static final List<String> GUESTS = new ArrayList<>();
    static String user;
    static int visits;

    public static void invite(String guest) {
        GUESTS.add(guest); // skip killed
    }

    public static void logIn(String name) {
        user = name;
        visits = 1; // skip killed
    }

    public static void logOut() {
        user = null; // skip killed
    }
}
