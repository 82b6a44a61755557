package shop;

import java.util.ArrayList;
import java.util.List;

public class Parcel {
    private double weight;
    private String label;
    private Stage stage = Stage.OPEN;
    private Object courier;
    private String note = "fragile";
    private final List<String> stops = new ArrayList<>();
    private int[] sides;
    private Integer priority;
    private boolean insured;
    private long cents;
    private char zone;
    private int attempts;

    public enum Stage { OPEN, SEALED }

    public boolean weigh(int grams) {
        weight = grams / 1000.0;
        return true;
    }

    public boolean address(String name) {
        label = "To \"" + name + "\"";
        return true;
    }

    public boolean seal() {
        stage = Stage.SEALED;
        note = null;
        return true;
    }

    public boolean hand(Object to) {
        courier = to;
        return true;
    }

    public boolean route(String from, String to) {
        stops.add(from);
        stops.add(to);
        return true;
    }

    public boolean measure(int side) {
        sides = new int[] {side, side * 2};
        return true;
    }

    public boolean rush() {
        priority = 1;
        return true;
    }

    public boolean insure(long value) {
        insured = true;
        cents = value;
        return true;
    }

    public boolean sort() {
        zone = 'B';
        return true;
    }

    public boolean attempt() {
        attempts++;
        return true;
    }

    public double getWeight() {
        return weight;
    }

    public String getLabel() {
        return label;
    }

    public Stage getStage() {
        return stage;
    }

    public Object getCourier() {
        return courier;
    }

    public String getNote() {
        return note;
    }

    public List<String> getStops() {
        return stops;
    }

    public int[] getSides() {
        return sides;
    }

    public Integer getPriority() {
        return priority;
    }

    public boolean isInsured() {
        return insured;
    }

    public long getCents() {
        return cents;
    }

    public char getZone() {
        return zone;
    }

    public int getAttempts() {
        return attempts;
    }
}
