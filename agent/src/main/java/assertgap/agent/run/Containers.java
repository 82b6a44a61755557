package assertgap.agent.run;

import assertgap.agent.heap.Nature;
import assertgap.agent.heap.Shadow;
import assertgap.agent.label.Labels;
import assertgap.agent.program.CallSite;
import assertgap.agent.program.Role;
import java.lang.reflect.Array;
import java.util.Collection;
import java.util.Map;

/** What a library call does to the objects that it is given, and how its result is related to them. */
final class Containers {
    private static final int UNKNOWN = -1;

    /** Top-level classes of java.util keep their own size; views and wrappers may ask project code, or throw. */
    private static final ClassValue<Boolean> KNOWS_ITS_SIZE = new ClassValue<Boolean>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            return type.getName().matches("java\\.util\\.\\w+");
        }
    };

    private Containers() {}

    static int size(Object container) {
        if (container == null || !KNOWS_ITS_SIZE.get(container.getClass())) {
            return UNKNOWN;
        } else if (container instanceof Collection) {
            return ((Collection<?>) container).size();
        }
        return container instanceof Map ? ((Map<?, ?>) container).size() : UNKNOWN;
    }

    /** Returns the label of the write that the call made, if it made one. */
    static int update(Call call, Object result, int inputs) {
        CallSite site = call.site;
        int write = Labels.EMPTY;
        if (site.has(Role.FILLS_FIRST) || site.has(Role.FILLS_LAST)) {
            write = change(call, filled(call), inputs, true);
        } else if (site.has(Role.WRITES)) {
            write = changeReceiver(call, result);
        } else if (site.has(Role.ADVANCES)) {
            advance(call);
        } else if (!site.has(Role.READS) && !site.has(Role.VIEW) && call.receiver != null) {
            change(call, call.frame.shadow(call.receiver), Labels.union(inputs, call.operands()), false);
        }
        changeBoundReceivers(call, inputs);
        if (result != call.receiver && Nature.of(result) != Nature.VALUE) {
            relate(call, result, inputs);
        }
        Shadow collector = call.collected == null ? null : call.frame.findShadow(result);
        if (collector != null) {
            call.collected.forEach(collector::adopt);
        }
        return write;
    }

    private static int changeReceiver(Call call, Object result) {
        Shadow receiver = call.frame.shadow(call.receiver);
        boolean sameSize = call.site.resizes && call.sizeBefore != UNKNOWN && call.sizeBefore == size(call.receiver);
        boolean replacedItself = call.count == 2 && result != null && Fields.same(result, call.arguments[1]);
        if (receiver != null && call.site.name.equals("clear") && !sameSize) {
            Writes.cleared(call.frame, receiver);
        }
        if (receiver != null && call.site.has(Role.EVICTS)) {
            evict(call, receiver, result);
        }
        int label = Labels.union(call.operands(), Labels.steer(call.receiverLabel));
        return change(call, receiver, label, !sameSize && !replacedItself);
    }

    /** A test cannot reach an object through a container that has lost it. */
    private static void evict(Call call, Shadow container, Object result) {
        if (call.site.descriptor.endsWith(")Ljava/lang/Object;")) {
            container.release(call.frame.findShadow(result));
        } else if (call.site.descriptor.equals("(Ljava/lang/Object;)Z")) {
            container.release(call.frame.findShadow(call.arguments[0]));
        } else {
            (container.backing == null ? container : container.backing).releaseAll();
        }
    }

    private static int change(Call call, Shadow target, int label, boolean isWrite) {
        if (target == null) {
            return Labels.EMPTY;
        }
        Frame frame = call.frame;
        int write = isWrite && target.nature.isContainer() ? Writes.changed(frame, call.site.sites, target, label, fillsWithNull(call)) : Labels.EMPTY;
        if (isWrite && write == Labels.EMPTY && call.site.name.equals("put") && call.count == 2) {
            write = Writes.put(call, target);
        }
        int changed = Labels.union(label, write);
        boolean external = false;
        if (call.isKeyed()) {
            target.change(call.arguments[0], changed);
            // Another key would have changed another entry.
            frame.run.consume(Sink.UNMODELLED, Labels.steer(call.labels[0]));
        } else {
            external = target.change(changed);
        }
        if (external || target.escaped) {
            frame.run.consume(Sink.ESCAPED, changed);
            frame.run.background = Labels.union(frame.run.background, changed);
        }
        if (target.isShared) {
            frame.run.consume(Sink.UNMODELLED, changed);
        }
        if (target.isLogged) {
            frame.run.log(changed);
        }
        keepArguments(call, target);
        for (int i = 0; i < call.count && (!target.isOwn || target.escaped); i++) {
            Properties.lose(frame.run, frame.findShadow(call.arguments[i]));
        }
        return write;
    }

    private static boolean fillsWithNull(Call call) {
        return call.site.name.equals("fill") && call.site.descriptor.endsWith("Ljava/lang/Object;)V") && call.arguments[call.count - 1] == null;
    }

    private static void keepArguments(Call call, Shadow keeper) {
        for (int i = 0; i < call.count; i++) {
            Shadow argument = Nature.of(call.arguments[i]) == Nature.LAMBDA ? null : call.frame.shadow(call.arguments[i]);
            if (argument != null) {
                keeper.adopt(argument);
                if (call.frame.method.isTest) {
                    argument.passedAt = call.frame.run.time;
                }
            }
        }
    }

    private static void advance(Call call) {
        Shadow cursor = call.frame.shadow(call.receiver);
        if (cursor != null) {
            cursor.content = Labels.union(cursor.content, Labels.steer(call.here));
        }
    }

    private static Shadow filled(Call call) {
        Shadow last = null;
        for (int i = 0; i < (call.site.has(Role.FILLS_FIRST) ? Math.min(1, call.count) : call.count); i++) {
            if (Nature.of(call.arguments[i]).isContainer()) {
                // An empty array takes nothing in, and is often a constant that every test shares.
                boolean isEmpty = call.arguments[i].getClass().isArray() && Array.getLength(call.arguments[i]) == 0;
                last = isEmpty ? null : call.frame.shadow(call.arguments[i]);
            }
        }
        return last;
    }

    /** The library may have called a reference such as {@code list::add}, which runs no instrumented code. */
    private static void changeBoundReceivers(Call call, int inputs) {
        for (int i = 0; i < call.count; i++) {
            Shadow function = Nature.of(call.arguments[i]) == Nature.LAMBDA ? call.frame.findShadow(call.arguments[i]) : null;
            if (function != null && function.backing != null) {
                function.change(inputs);
            }
        }
    }

    private static void relate(Call call, Object result, int inputs) {
        Frame frame = call.frame;
        CallSite site = call.site;
        Shadow receiver = frame.findShadow(call.receiver);
        if (site.name.equals("clone") && receiver != null) {
            Shadow copy = frame.shadow(result);
            if (copy != null) {
                copy.copy(receiver);
                copy.birth = frame.step;
            }
            return;
        }
        boolean isNew = site.isConstructor || Nature.of(result) != Nature.PROJECT && frame.findShadow(result) == null;
        Shadow shadow = isNew ? frame.shadow(result) : null;
        if (shadow == null) {
            return;
        }
        shadow.external = site.has(Role.EXTERNAL);
        if (site.isConstructor && shadow.nature == Nature.PROJECT) {
            shadow.content = call.count > 0 ? inputs : Labels.EMPTY;
        } else if (site.isConstructor && (site.isInJdk || !site.hasAnyRole())) {
            Properties.constructed(call, shadow);
        }
        if (site.has(Role.VIEW)) {
            shadow.backing = frame.shadow(call.receiver != null || call.count == 0 ? call.receiver : call.arguments[0]);
        } else if (site.has(Role.ELEMENT) && receiver != null) {
            // An entry or a nested container, whose changes are changes to the receiver.
            shadow.backing = receiver;
        } else {
            keepArguments(call, shadow);
            if (receiver != null && (receiver.hasParts() || !site.has(Role.TOTAL))) {
                // As a stream does, the result may read the receiver later.
                shadow.include(receiver);
            }
        }
    }
}
