package assertgap.agent.run;

import assertgap.agent.heap.Shadow;
import assertgap.agent.heap.Slot;
import assertgap.agent.heap.Walk;
import assertgap.agent.label.Atoms;
import assertgap.agent.label.Labels;
import assertgap.agent.program.MethodInfo;
import assertgap.agent.program.Role;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The bodies of a test's simulated HTTP responses, kept by property: a check reads only those that it names. */
final class Response {
    private static final int MAX_BODIES = 256;

    private final Map<String, Integer> getters = new HashMap<>();
    private final List<Shadow> bodies = new ArrayList<>();

    /** Takes what a method returned to the web framework. Returns what even a check of the status depends on. */
    synchronized int add(MethodInfo method, Shadow value, int label) {
        String property = propertyOf(method);
        if (property != null) {
            getters.merge(property, label, Labels::union);
            return Labels.EMPTY;
        } else if (value != null && bodies.size() < MAX_BODIES) {
            bodies.add(value);
        } else if (value != null) {
            return Labels.union(label, Walk.everything(value));
        }
        return label;
    }

    /** What a call in test code reads of the responses so far. */
    int readBy(Call call) {
        if (call.site.has(Role.SELECTS) && call.count > 0 && call.arguments[0] instanceof String) {
            return Labels.union(Labels.NARROW, select((String) call.arguments[0]));
        } else if (call.site.has(Role.NARROW)) {
            return Labels.NARROW;
        } else if (!call.site.has(Role.RESPONSE)) {
            return Labels.EMPTY;
        }
        boolean narrow = call.count == 1 && Labels.holdsByValue(call.labels[0], Atoms.NARROW);
        return narrow ? Labels.EMPTY : everything();
    }

    synchronized void clear() {
        getters.clear();
        bodies.clear();
    }

    private synchronized int everything() {
        int label = Labels.EMPTY;
        for (int getter : getters.values()) {
            label = Labels.union(label, getter);
        }
        for (Shadow body : bodies) {
            label = Labels.union(label, Walk.everything(body));
        }
        return label;
    }

    /** A path that ends in anything but a known plain field may read anything. */
    private synchronized int select(String path) {
        List<Slot> slots = new ArrayList<>();
        int[] label = {Labels.EMPTY};
        Walk walk = new Walk(true, shadow -> {
            label[0] = Labels.union(label[0], shadow.content, shadow.base);
            Walk.eachSlot(shadow, slots::add);
        });
        bodies.forEach(walk::from);
        boolean endsInLeaf = false;
        for (String name : path.split("[^\\p{L}\\d_]+")) {
            if (name.isEmpty() || Character.isDigit(name.charAt(0))) {
                continue;
            }
            boolean known = getters.containsKey(name);
            boolean nested = false;
            label[0] = Labels.union(label[0], getters.getOrDefault(name, Labels.EMPTY));
            for (Slot slot : slots) {
                if (slot.field.simpleName().equals(name)) {
                    label[0] = Labels.union(label[0], slot.label);
                    known = true;
                    nested |= slot.child != null && !slot.child.type.isEnum();
                }
            }
            endsInLeaf = known && !nested;
        }
        return endsInLeaf ? label[0] : everything();
    }

    private static String propertyOf(MethodInfo method) {
        if (method.parameters > 0 || method.isTest) {
            return null;
        }
        String bare = method.name.replaceFirst("^(get|is)(?=\\p{Lu})", "");
        String property = Character.toLowerCase(bare.charAt(0)) + bare.substring(1);
        return method.owner.declares(property) ? property : null;
    }
}
