package assertgap.agent.program;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The roles of library methods, by patterns of their owner's name and their own, where a star is any text. Of the
 * rows that source analysis shares, the narrowest wins; the agent's own rows all add to it.
 */
public final class Library {
    /** The owner of the rows for libraries that no row names. */
    private static final String UNKNOWN = "?";
    private static final List<Row> ROWS = new ArrayList<>();
    private static final Map<String, List<Row>> BY_OWNER = new ConcurrentHashMap<>();
    private static final Map<String, Set<Role>> INHERITED = new ConcurrentHashMap<>();

    private Library() {}

    /** Only before anything is instrumented. */
    public static void add(boolean shared, Set<Role> roles, String owner, String[] methods) {
        ROWS.add(new Row(shared, roles, owner, methods));
    }

    /** The roles that are given for this very type. It loads no class. */
    public static Set<Role> rolesIn(String owner, String method) {
        Search search = new Search(method);
        search.in(owner);
        return search.roles();
    }

    /** The roles that are given for this type or a supertype. */
    public static Set<Role> roles(String owner, String method, ClassLoader loader) {
        String key = owner + '.' + method;
        Set<Role> roles = INHERITED.get(key);
        if (roles == null) {
            Search search = new Search(method);
            try {
                search.inHierarchy(Class.forName(owner.replace('/', '.'), false, loader));
            } catch (ClassNotFoundException | LinkageError missing) {
                search.in(owner);
            }
            if (search.best == null && !owner.startsWith("java/")) {
                search.in(UNKNOWN);
                if (search.best != null) {
                    // Only its name is known, and a validator reads private fields.
                    search.added.add(Role.REFLECTS);
                }
            }
            roles = search.roles();
            INHERITED.put(key, roles);
        }
        return roles;
    }

    private static List<Row> rowsOf(String owner) {
        String name = owner.replace('/', '.').replace('$', '.');
        List<Row> rows = new ArrayList<>();
        for (Row row : ROWS) {
            if (matches(row.owner, 0, name, 0)) {
                rows.add(row);
            }
        }
        return rows;
    }

    private static boolean matches(String pattern, int from, String text, int at) {
        int star = pattern.indexOf('*', from);
        int length = (star < 0 ? pattern.length() : star) - from;
        if (!text.regionMatches(at, pattern, from, length)) {
            return false;
        } else if (star < 0) {
            return at + length == text.length();
        }
        for (int next = text.length(); next >= at + length; next--) {
            if (matches(pattern, star + 1, text, next)) {
                return true;
            }
        }
        return false;
    }

    private static final class Search {
        private final String method;
        private final Set<Role> added = EnumSet.noneOf(Role.class);
        private Row best;
        private int bestRank = -1;

        Search(String method) {
            this.method = method.equals("<init>") ? "new" : method;
        }

        /** Subtypes come last, so that they win ties. */
        void inHierarchy(Class<?> type) {
            for (Class<?> supertype : type.getInterfaces()) {
                inHierarchy(supertype);
            }
            // What is said of all Object's methods is not true of all methods.
            if (type.getSuperclass() != null && type.getSuperclass() != Object.class) {
                inHierarchy(type.getSuperclass());
            }
            in(type.getName());
        }

        void in(String owner) {
            for (Row row : BY_OWNER.computeIfAbsent(owner, Library::rowsOf)) {
                for (String pattern : row.methods) {
                    if (matches(pattern, 0, method, 0)) {
                        consider(row, pattern);
                    }
                }
            }
        }

        private void consider(Row row, String pattern) {
            int rank = 2 * (pattern.contains("*") ? pattern.length() : Short.MAX_VALUE) + (row.owner.contains("*") ? 0 : 1);
            if (!row.shared) {
                added.addAll(row.roles);
            } else if (rank >= bestRank) {
                best = row;
                bestRank = rank;
            }
        }

        Set<Role> roles() {
            if (best != null) {
                added.addAll(best.roles);
            }
            return added;
        }
    }

    private static final class Row {
        final boolean shared;
        final Set<Role> roles;
        final String owner;
        final String[] methods;

        Row(boolean shared, Set<Role> roles, String owner, String[] methods) {
            this.shared = shared;
            this.roles = roles;
            this.owner = owner;
            this.methods = methods;
        }
    }
}
