package assertgap.agent.run;

import assertgap.agent.heap.Nature;
import assertgap.agent.heap.Shadow;
import assertgap.agent.heap.Slot;
import assertgap.agent.heap.Walk;
import assertgap.agent.label.Labels;
import assertgap.agent.program.Accessor;
import assertgap.agent.program.CallSite;
import assertgap.agent.program.LibraryClass;
import assertgap.agent.program.Role;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Follows the plain getters and setters of a library's objects, field by field. Any other use of one reads all of it. */
final class Properties {
    static final int NOT_FOLLOWED = -1;

    private Properties() {}

    /** Returns the label of the result, or {@link #NOT_FOLLOWED}. */
    static int returned(Call call, Object result) {
        Object subject = call.site.isConstructor ? result : call.receiver;
        if (Nature.of(subject) != Nature.FOREIGN || isDescribed(call.site)) {
            return NOT_FOLLOWED;
        }
        LibraryClass type = LibraryClass.of(subject.getClass());
        if (call.site.isConstructor) {
            return type.onlyStores(call.site) ? store(call, result) : NOT_FOLLOWED;
        }
        Accessor accessor = type.accessor(call.site);
        Shadow object = accessor == null ? null : call.frame.shadow(call.receiver);
        if (object == null) {
            return NOT_FOLLOWED;
        }
        object.hasProperties = true;
        Slot slot = object.slot(accessor.field);
        return accessor.sets ? set(call, accessor, slot) : get(call, accessor, slot, result);
    }

    /** Instrumented code has made a library's object, or a container. */
    static void constructed(Call call, Shadow made) {
        own(call, made);
        for (int i = 0; made.nature == Nature.FOREIGN && i < call.count; i++) {
            // It may have handed itself to what it was given.
            Shadow argument = call.frame.findShadow(call.arguments[i]);
            if (argument != null) {
                argument.include(made);
            }
        }
    }

    /** Whether a call of the JDK, which otherwise only holds its arguments, may compare or hash such an object. */
    static boolean mayBeCompared(Call call) {
        String name = call.site.name;
        for (int i = 0; i < call.count; i++) {
            Shadow argument = Nature.of(call.arguments[i]) == Nature.FOREIGN ? call.frame.findShadow(call.arguments[i]) : null;
            if (argument != null && argument.hasProperties) {
                return call.receiver == null ? name.equals("equals") || name.startsWith("hash") : !(call.receiver instanceof List && name.equals("add"));
            }
        }
        return false;
    }

    /** A callback has returned the object. A stream may read it as it is now, and can only keep it in what it collects. */
    static void returnedTo(Call call, Shadow object) {
        boolean collects = call.site.owner.equals("java/util/stream/Stream") && (call.site.name.equals("collect") || call.site.name.equals("toList"));
        if (!collects) {
            lose(call.frame.run, object);
        } else if (object.nature == Nature.FOREIGN && object.isOwn) {
            call.frame.run.consume(Sink.ESCAPED, Walk.nested(object));
            call.collected = call.collected == null ? new ArrayList<>() : call.collected;
            call.collected.add(object);
        }
    }

    /** The object goes where a library may read it unseen. */
    static void lose(TestRun run, Shadow object) {
        if (object != null && object.nature == Nature.FOREIGN && object.isOwn) {
            run.consume(Sink.ESCAPED, LibraryCalls.escape(object));
        }
    }

    /** A class that implements an interface of the JDK has the role of reading for all its getters, which says nothing more. */
    private static boolean isDescribed(CallSite site) {
        return site.hasAnyRole() && (!site.has(Role.READS) || site.has(Role.PLAIN) || site.has(Role.CLOCK) || site.has(Role.EXTERNAL));
    }

    private static void own(Call call, Shadow made) {
        made.isOwn = true;
        made.birth = made.nature == Nature.FOREIGN || made.get() instanceof Map ? call.frame.step : null;
    }

    private static int store(Call call, Object result) {
        Shadow made = call.frame.shadow(result);
        if (made == null) {
            return NOT_FOLLOWED;
        }
        own(call, made);
        int label = call.here;
        for (int i = 0; i < call.count; i++) {
            Shadow argument = call.frame.shadow(call.arguments[i]);
            if (argument != null) {
                made.adopt(argument);
            }
            label = Labels.union(label, call.labels[i]);
        }
        return label;
    }

    private static void link(Accessor accessor, Slot slot, Shadow value) {
        if (!accessor.delegates) {
            slot.holds(value);
        } else if (value != null) {
            slot.object.adopt(value);
        }
    }

    private static boolean isPrivate(Shadow object) {
        return object.isOwn && !object.escaped;
    }

    private static int set(Call call, Accessor accessor, Slot slot) {
        Frame frame = call.frame;
        boolean isPrimitive = call.site.descriptor.charAt(2) == ')';
        Shadow value = isPrimitive ? null : frame.shadow(call.arguments[0]);
        int stored = Labels.union(call.labels[0], Labels.steer(call.receiverLabel), call.here);
        boolean changes = isPrimitive || call.arguments[0] != null;
        int write = Writes.property(frame, call.site.sites, slot.object, propertyOf(call.site.name), changes ? call.labels[0] : Labels.EMPTY, value);
        slot.label = Labels.union(stored, write, Labels.weaken(slot.label));
        if (!isPrivate(slot.object)) {
            frame.run.consume(Sink.ESCAPED, write);
            return NOT_FOLLOWED;
        }
        link(accessor, slot, value);
        return call.receiverLabel;
    }

    private static String propertyOf(String setter) {
        return setter.length() > 3 && setter.startsWith("set") ? Character.toLowerCase(setter.charAt(3)) + setter.substring(4) : setter;
    }

    private static int get(Call call, Accessor accessor, Slot slot, Object result) {
        Shadow object = slot.object;
        boolean isNew = call.frame.findShadow(result) == null;
        Shadow value = call.frame.shadow(result);
        if (value != null && isNew) {
            value.isOwn = isPrivate(object);
            value.includePartsOf(object);
        }
        link(accessor, slot, value);
        // A library that has the object may have changed it, from anything that it was ever given.
        int awaited = call.frame.run.awaited();
        int label = Labels.union(Labels.union(call.here, call.receiverLabel, slot.label), object.contents(), object.base);
        return Labels.union(label, isPrivate(object) ? Labels.steer(awaited) : awaited);
    }
}
