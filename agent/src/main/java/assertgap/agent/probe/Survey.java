package assertgap.agent.probe;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One run of a test, in which some places are visited to learn which claims hold there every time. */
final class Survey {
    /** A loop or a provider can bring a test to a place endlessly. The finished assertion still meets every visit. */
    private static final int VISITS = 200;

    /** Each is a place's id and a claim. Null if all claims are to be found, and not just these to be tried. */
    private final List<String> tried;
    /** A finding's field or mocked method, as in shop.Cart.total. Empty to look at all that the test holds. */
    private final String member;
    private final String[] observers;
    private final Map<String, Watch> watches = new LinkedHashMap<>();

    /** After the omission come the file of claims to try, the member, its observers, and a cell for each place. */
    Survey(String[] order) {
        try {
            tried = order[1].isEmpty() ? null : Files.readAllLines(Paths.get(order[1]));
        } catch (IOException cause) {
            throw new UncheckedIOException(cause);
        }
        member = order[2];
        observers = Probe.items(order[3]);
        for (String cell : Arrays.asList(order).subList(4, order.length)) {
            Focus focus = new Focus(cell);
            watches.put(focus.place, new Watch(focus, tried == null ? null : new HashSet<>()));
        }
        for (String line : tried == null ? new ArrayList<String>() : tried) {
            String[] parts = line.split("\u001f", 2);
            watches.get(parts[0]).claims.add(parts[1]);
        }
    }

    synchronized void keep(Station station, int index, Object value) {
        Watch watch = watches.get(station.place.id);
        if (watch != null) {
            watch.results.put(index, value);
        }
    }

    synchronized void visit(Station station, Class<?> testClass, Object[] values) {
        Watch watch = watches.get(station.place.id);
        if (watch == null || ++watch.visits > VISITS || watch.claims != null && watch.claims.isEmpty()) {
            return;
        }
        Set<String> found = new LinkedHashSet<>();
        try {
            Scope scope = new Scope(station, testClass, watch.claims);
            new Variables(scope, station, watch.focus).gather(values, watch.results);
            describe(scope, found);
        } catch (RuntimeException | LinkageError unreadable) {
            // A class that the test names but never needs may be missing. What was found before that stands.
        }
        if (watch.claims == null) {
            watch.claims = found;
        } else {
            watch.claims.retainAll(found);
        }
    }

    /**
     * For claims that were tried, a letter for each: it held, it failed, or its place was not reached. Otherwise how many
     * places were reached, and the claims that held, best first.
     */
    synchronized String answer() {
        StringBuilder answer = new StringBuilder();
        if (tried != null) {
            for (String line : tried) {
                String[] parts = line.split("\u001f", 2);
                Watch watch = watches.get(parts[0]);
                answer.append(watch.visits == 0 ? '-' : watch.claims.contains(parts[1]) ? 'h' : 'f');
            }
            return answer.toString();
        }
        answer.append(watches.values().stream().filter(watch -> watch.visits > 0).count());
        watches.forEach((place, watch) -> {
            if (watch.claims != null) {
                watch.claims.forEach(claim -> answer.append('\t').append(place).append('\u001f').append(claim));
            }
        });
        return answer.toString();
    }

    /** Verifications come first, since an observer may call a mock. */
    private void describe(Scope scope, Collection<String> claims) {
        int dot = member.lastIndexOf('.');
        if (observers.length == 0) {
            claims.addAll(Verifications.of(scope, member.substring(dot + 1)));
        }
        if (member.isEmpty()) {
            Explorer.explore(scope, claims);
            return;
        }
        List<Term> subjects = Subjects.find(scope, member.substring(0, Math.max(0, dot)));
        for (String observer : observers) {
            for (Term subject : subjects) {
                Observers.apply(scope, subject, observer).forEach(observed -> claims.addAll(Claims.about(scope, observed)));
            }
        }
    }

    private static final class Watch {
        final Focus focus;
        final Map<Integer, Object> results = new HashMap<>();
        /** Those that have held so far. Null until the first visit finds some. */
        Set<String> claims;
        int visits;

        Watch(Focus focus, Set<String> claims) {
            this.focus = focus;
            this.claims = claims;
        }
    }
}
