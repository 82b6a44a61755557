package assertgap.agent.probe;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/** Writes values as Java source, in ASCII, unless they belong to this run, this day or this machine. */
final class Literals {
    private static final int LONGEST_TEXT = 100;
    private static final Pattern IDENTITY = Pattern.compile("@[0-9a-f]{4,}|\\$Lambda|\\$Proxy|hashCode: ");
    private static final String[] PLACES = {"user.dir", "user.home", "java.io.tmpdir", "java.home"};
    private static final String[] NAMES = {"user.name", "os.name", "os.arch", "os.version", "java.version"};

    private Literals() {}

    /** Whether a value is compared by what it is, and not by which object it is. */
    static boolean isPlain(Object value) {
        return value instanceof String || value instanceof Enum
                || value != null && Scope.unboxed(value.getClass()).isPrimitive();
    }

    static String nameOrLiteral(Scope scope, Object value) {
        Term name = scope.nameOf(value);
        return name == null ? of(scope, value) : name.source;
    }

    /** Null if there is no fit literal. */
    static String of(Scope scope, Object value) {
        if (value == null || value instanceof Boolean) {
            return String.valueOf(value);
        } else if (value instanceof String) {
            String text = (String) value;
            return text.length() > LONGEST_TEXT || isOfThisRun(text) ? null : quote(text, '"');
        } else if (value instanceof Character) {
            return quote(value.toString(), '\'');
        } else if (value instanceof Enum) {
            return member(scope, ((Enum<?>) value).getDeclaringClass(), ((Enum<?>) value).name());
        } else if (value instanceof Class) {
            return member(scope, (Class<?>) value, "class");
        } else if (value instanceof BigDecimal || value instanceof BigInteger) {
            return "new " + scope.spell(value.getClass()) + "(\"" + value + "\")";
        } else if (isPlain(value)) {
            return isClockReading((Number) value) ? null : number((Number) value);
        }
        return parsed(scope, value);
    }

    /** For text whose line ends may be this platform's. */
    static String withLineSeparators(String text) {
        StringJoiner parts = new StringJoiner(" + ");
        String[] lines = text.split(Pattern.quote(System.lineSeparator()), -1);
        for (int index = 0; index < lines.length; index++) {
            if (index > 0) {
                parts.add("System.lineSeparator()");
            }
            if (!lines[index].isEmpty()) {
                parts.add(quote(lines[index], '"'));
            }
        }
        return parts.toString();
    }

    private static boolean isOfThisRun(String text) {
        for (String property : PLACES) {
            String place = System.getProperty(property, "");
            if (place.length() > 1 && text.contains(place)) {
                return true;
            }
        }
        for (String property : NAMES) {
            if (text.equals(System.getProperty(property))) {
                return true;
            }
        }
        return IDENTITY.matcher(text).find()
                || text.contains(Integer.toString(LocalDate.now().getYear()))
                || text.equals(System.getenv("HOSTNAME"));
    }

    /** A coarse clock gives the same value in two runs a minute apart. */
    private static boolean isClockReading(Number number) {
        LocalDate today = LocalDate.now();
        double value = number.doubleValue();
        double day = today.toEpochDay();
        return value == today.getYear()
                || Math.abs(value - day) < 2
                || Math.abs(value / 86_400 - day) < 400
                || Math.abs(value / 86_400_000 - day) < 400;
    }

    private static String number(Number number) {
        String type = number.getClass().getSimpleName();
        double value = number.doubleValue();
        if (Double.isNaN(value)) {
            return type + ".NaN";
        } else if (Double.isInfinite(value)) {
            return type + (value > 0 ? ".POSITIVE_INFINITY" : ".NEGATIVE_INFINITY");
        } else if (number.equals(Integer.MAX_VALUE) || number.equals(Long.MAX_VALUE)) {
            return type + ".MAX_VALUE";
        } else if (number.equals(Integer.MIN_VALUE) || number.equals(Long.MIN_VALUE)) {
            return type + ".MIN_VALUE";
        } else if (number instanceof Byte || number instanceof Short) {
            return "(" + Scope.unboxed(number.getClass()) + ") " + number;
        }
        return number + (number instanceof Long ? "L" : number instanceof Float ? "f" : "");
    }

    private static String parsed(Scope scope, Object value) {
        String type = value.getClass().getName();
        boolean parses = type.matches("java\\.time\\.(Duration|Period|Instant|YearMonth|\\w*Date|\\w*DateTime)");
        String text = parses ? of(scope, value.toString()) : null;
        return text == null ? null : member(scope, value.getClass(), "parse(" + text + ")");
    }

    private static String member(Scope scope, Class<?> type, String name) {
        return scope.spell(type) == null ? null : scope.spell(type) + "." + name;
    }

    private static String quote(String text, char mark) {
        StringBuilder quoted = new StringBuilder().append(mark);
        for (char letter : text.toCharArray()) {
            int escape = "\n\r\t\\".indexOf(letter);
            if (escape >= 0 || letter == mark) {
                quoted.append('\\').append(escape >= 0 ? "nrt\\".charAt(escape) : letter);
            } else {
                quoted.append(letter < ' ' || letter > '~' ? String.format("\\u%04x", (int) letter) : letter);
            }
        }
        return quoted.append(mark).toString();
    }
}
