package assertgap.agent.output;

/** Writes one line of JSON: an object with one key, which says what the line is. The agent can bring no library. */
public final class Json {
    private final StringBuilder text = new StringBuilder();

    public Json open(String kind) {
        text.append('{');
        key(kind).append('{');
        return this;
    }

    public Json close() {
        text.append("}}\n");
        return this;
    }

    /** The value is a string, a number, a boolean, an array of longs or null. */
    public Json field(String name, Object value) {
        key(name);
        return value(value);
    }

    public Json numbers(String name, Iterable<Integer> numbers) {
        list(name);
        for (int number : numbers) {
            separate().append(number);
        }
        return endList();
    }

    public Json strings(String name, Iterable<String> strings) {
        list(name);
        for (String string : strings) {
            separate();
            quote(string);
        }
        return endList();
    }

    public Json list(String name) {
        key(name).append('[');
        return this;
    }

    public Json endList() {
        text.append(']');
        return this;
    }

    /** Adds an array to the open list. */
    public Json row(Object... values) {
        separate().append('[');
        for (Object value : values) {
            separate();
            value(value);
        }
        return endList();
    }

    @Override
    public String toString() {
        return text.toString();
    }

    private Json value(Object value) {
        if (value instanceof String) {
            quote((String) value);
        } else if (value instanceof long[]) {
            text.append('[');
            for (long word : (long[]) value) {
                separate().append(word);
            }
            endList();
        } else {
            text.append(value);
        }
        return this;
    }

    private StringBuilder key(String name) {
        separate();
        return quote(name).append(':');
    }

    private StringBuilder separate() {
        char last = text.charAt(text.length() - 1);
        return last == '{' || last == '[' ? text : text.append(',');
    }

    private StringBuilder quote(String value) {
        text.append('"');
        for (int i = 0; i < value.length(); i++) {
            char c = value.charAt(i);
            if (c < ' ' || c == '"' || c == '\\') {
                text.append(String.format("\\u%04x", (int) c));
            } else {
                text.append(c);
            }
        }
        return text.append('"');
    }
}
