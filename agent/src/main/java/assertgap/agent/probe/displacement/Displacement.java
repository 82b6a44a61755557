package assertgap.agent.probe.displacement;

import java.io.File;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Collections;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.TimeZone;

/**
 * Shows the tests another day and another machine, so that an assertion on a value which comes from either fails.
 * The public methods with the JDK's names are hooks, which {@link Displacer} puts in the place of the JDK's.
 */
public final class Displacement {
    /** What becomes of environment variables and system properties. */
    enum Variables {
        HIDDEN,
        ALTERED,
        KEPT
    }

    /** The properties that the JVM, the build and the test framework need for themselves. */
    private static final String[] RESERVED = {"java.", "jdk.", "sun.", "os.", "user.", "file.", "path.", "line.",
        "native.", "stdin.", "stdout.", "stderr.", "awt.", "junit.", "testng.", "surefire.", "org.gradle.", "assertgap."};

    /** Null in a run that displaces nothing. */
    static Variables variables;

    private static boolean isZonePinned;
    private static volatile long millisAhead;
    /** Null while the tests see the real one. */
    private static volatile Map<String, String> environment;

    private Displacement() {}

    public static void choose(String name) {
        variables = Variables.valueOf(name.toUpperCase(Locale.ROOT));
        isZonePinned = !System.getProperty("user.timezone", "").isEmpty();
    }

    /** To be called when a test class loads, by when the worker has set the build's system properties. */
    public static synchronized void begin() {
        if (variables == null || millisAhead != 0) {
            return;
        }
        moveInTime();
        if (variables != Variables.KEPT) {
            changeEnvironment();
            changeProperties();
        }
    }

    public static long currentTimeMillis() {
        return System.currentTimeMillis() + millisAhead;
    }

    /** Follows the native call from which {@code java.time} has its instants. */
    public static long laterNanos(long nanos) {
        return nanos + millisAhead * 1_000_000;
    }

    public static Map<String, String> getenv() {
        return environment == null ? System.getenv() : environment;
    }

    public static String getenv(String name) {
        return environment == null ? System.getenv(name) : environment.get(name);
    }

    public static InetAddress getLocalHost() throws UnknownHostException {
        InetAddress real = InetAddress.getLocalHost();
        return environment == null ? real : InetAddress.getByAddress(altered(real.getHostName()), new byte[] {127, 0, 0, 1});
    }

    private static void moveInTime() {
        ZonedDateTime now = ZonedDateTime.now();
        if (!isZonePinned) {
            TimeZone.setDefault(TimeZone.getTimeZone(now.getOffset().getTotalSeconds() < 0 ? "GMT+09:30" : "GMT-09:30"));
        }
        millisAhead = Duration.between(now, unlike(now.toLocalDateTime()).atZone(ZoneId.systemDefault())).toMillis();
    }

    /** Another year, half, month, week, day, hour and minute; and a weekend for a weekday, or the other way round. */
    private static LocalDateTime unlike(LocalDateTime now) {
        int hour = (now.getHour() + (now.getHour() % 12 == 11 ? 11 : 13)) % 24;
        LocalDateTime then = now.plusMonths(18).withHour(hour).withMinute((now.getMinute() + 30) % 60);
        then = then.withDayOfMonth(now.getDayOfMonth() > 14 ? 1 : 22);
        while (isWeekend(then) == isWeekend(now)) {
            then = then.plusDays(1);
        }
        return then;
    }

    private static boolean isWeekend(LocalDateTime time) {
        return time.getDayOfWeek().compareTo(DayOfWeek.SATURDAY) >= 0;
    }

    private static void changeEnvironment() {
        Map<String, String> changed = new HashMap<>();
        for (Map.Entry<String, String> variable : System.getenv().entrySet()) {
            if (isPath(variable.getValue())) {
                changed.put(variable.getKey(), variable.getValue());
            } else if (variables == Variables.ALTERED) {
                changed.put(variable.getKey(), altered(variable.getValue()));
            }
        }
        environment = Collections.unmodifiableMap(changed);
    }

    /** What a test sets later is the test's own, and stays. */
    private static void changeProperties() {
        for (String name : System.getProperties().stringPropertyNames()) {
            String value = System.getProperty(name, "");
            if (isReserved(name) || isPath(value) || isSwitch(value)) {
                continue;
            }
            if (variables == Variables.HIDDEN) {
                System.clearProperty(name);
            } else {
                System.setProperty(name, altered(value));
            }
        }
        System.setProperty("user.name", altered(System.getProperty("user.name", "")));
    }

    private static boolean isReserved(String property) {
        for (String prefix : RESERVED) {
            if (property.startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }

    /** Or a list of them. */
    private static boolean isPath(String value) {
        File first = new File(value.split(File.pathSeparator, -1)[0]);
        return first.isAbsolute() && first.exists();
    }

    private static boolean isSwitch(String value) {
        return value.equalsIgnoreCase("true") || value.equalsIgnoreCase("false");
    }

    /** Every letter and digit differs, and so does the length of anything but a number. The form stays. */
    private static String altered(String value) {
        if (isSwitch(value)) {
            return value;
        }
        StringBuilder altered = new StringBuilder();
        boolean isNumber = true;
        for (char letter : value.toCharArray()) {
            isNumber &= Character.isDigit(letter);
            // In pairs, so that a hexadecimal digit remains one.
            altered.append(Character.isDigit(letter) ? (char) (letter ^ 1)
                    : Character.isLetter(letter) ? (char) (((letter - 1) ^ 1) + 1) : letter);
        }
        return altered.append(isNumber ? "" : "0").toString();
    }
}
