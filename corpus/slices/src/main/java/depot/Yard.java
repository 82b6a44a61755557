package depot;

import jakarta.validation.Validation;
import jakarta.validation.Validator;
import jakarta.validation.constraints.NotBlank;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.hibernate.validator.messageinterpolation.ParameterMessageInterpolator;

public class Yard {
    private final String[] bays = {"van", "lorry"};
    private final String[] signCache = new String[2];
    private final ThreadLocal<String> banner = new ThreadLocal<>();
    private final List<String> queue = new ArrayList<>();
    private final List<Crane> cranes = new ArrayList<>();
    private Validator inspector;
    @NotBlank
    private String name;

    public static Validator newValidator() {
        return Validation.byDefaultProvider().configure().messageInterpolator(new ParameterMessageInterpolator())
                .buildValidatorFactory().getValidator();
    }

    public void open() {
        inspector = newValidator();
    }

    public int countFaults() {
        return inspector.validate(this).size();
    }

    public void setName(String name) {
        this.name = name;
    }

    public String getName() {
        return name;
    }

    public boolean vacate() {
        bays[0] = null;
        Arrays.fill(bays, null);
        return true;
    }

    public String bay(int number) {
        return bays[number];
    }

    public String shortSign() {
        return sign(signCache, 0);
    }

    public String longSign() {
        return sign(signCache, 1);
    }

    public String banner() {
        if (banner.get() == null) {
            banner.set("Yard");
        }
        return "Yard";
    }

    public boolean hasBanner() {
        return banner.get() != null;
    }

    private static String sign(String[] cache, int size) {
        String sign = cache[size] == null ? "Y" + size : cache[size];
        cache[size] = sign;
        return sign;
    }

    public boolean join(String lorry) {
        queue.add(lorry);
        return true;
    }

    public boolean joinSecond(String lorry) {
        queue.add(1, lorry);
        return true;
    }

    public List<String> getQueue() {
        return queue;
    }

    public void addCrane() {
        cranes.add(new Crane());
    }

    public boolean lift() {
        cranes.get(0).lifts++;
        return true;
    }

    public boolean scrapCrane() {
        cranes.remove(0).lifts = -1;
        return true;
    }

    public List<Crane> getCranes() {
        return cranes;
    }

    public int firstLifts() {
        Crane first = cranes.get(0);
        return first.lifts;
    }

    public static class Crane {
        private int lifts;

        @Override
        public String toString() {
            return lifts + " lifts";
        }
    }
}
