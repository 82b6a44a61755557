package assertgap.agent.heap;

import java.lang.ref.ReferenceQueue;
import java.util.BitSet;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** A weak identity table from objects to their shadows. Lookups take no lock. */
public final class Heap {
    private static final ReferenceQueue<Object> DEAD = new ReferenceQueue<>();
    private static final Map<Object, Shadow> STATICS = new ConcurrentHashMap<>();

    private static volatile Shadow[] buckets = new Shadow[1 << 14];
    /** Odd while chains are being relinked, when a lookup may miss. */
    private static volatile int rebuilds;
    private static int size;

    private Heap() {}

    /** Null if the object has none. */
    public static Shadow find(Object object) {
        int hash = System.identityHashCode(object);
        int before = rebuilds;
        Shadow shadow = search(object, hash);
        if (shadow != null || before % 2 == 0 && before == rebuilds) {
            return shadow;
        }
        synchronized (Heap.class) {
            return search(object, hash);
        }
    }

    /** The object must not be a {@link Nature#VALUE}. */
    public static Shadow add(Object object, Nature nature) {
        int hash = System.identityHashCode(object);
        synchronized (Heap.class) {
            Shadow shadow = search(object, hash);
            if (shadow == null) {
                makeRoom();
                shadow = new Shadow(object, nature, hash, DEAD);
                link(shadow, buckets);
                size++;
            }
            return shadow;
        }
    }

    /** What stands for the object of a static field. Any test can reach it. */
    public static Shadow ofStatic(Object field) {
        Shadow shadow = STATICS.get(field);
        return shadow != null ? shadow : STATICS.computeIfAbsent(field, key -> {
            Shadow holder = new Shadow(null, Nature.PROJECT, 0, null);
            holder.variable = "";
            return holder;
        });
    }

    public static Collection<Shadow> statics() {
        return STATICS.values();
    }

    /** Marks the labels of every object that may still be read, if only by way of a view or a copy of it. */
    public static void markLabels(BitSet live) {
        Walk walk = new Walk(true, shadow -> shadow.markLabels(live));
        eachLive(shadow -> {
            shadow.markLabels(live);
            Walk.eachNeighbour(shadow, true, neighbour -> {
                if (neighbour.isDead()) {
                    walk.from(neighbour);
                }
            });
        });
    }

    static synchronized void eachLive(Consumer<Shadow> visitor) {
        removeDead();
        STATICS.values().forEach(visitor);
        for (Shadow first : buckets) {
            for (Shadow shadow = first; shadow != null; shadow = shadow.nextInBucket) {
                if (!shadow.isDead()) {
                    visitor.accept(shadow);
                }
            }
        }
    }

    private static Shadow search(Object object, int hash) {
        Shadow[] table = buckets;
        Shadow shadow = table[hash & table.length - 1];
        while (shadow != null && (shadow.hash != hash || shadow.get() != object)) {
            shadow = shadow.nextInBucket;
        }
        return shadow;
    }

    private static void makeRoom() {
        removeDead();
        if (size >= buckets.length) {
            grow();
        }
    }

    private static void grow() {
        rebuilds++;
        Shadow[] larger = new Shadow[4 * buckets.length];
        for (Shadow first : buckets) {
            for (Shadow shadow = first, next; shadow != null; shadow = next) {
                next = shadow.nextInBucket;
                link(shadow, larger);
            }
        }
        buckets = larger;
        rebuilds++;
    }

    private static void link(Shadow shadow, Shadow[] table) {
        int bucket = shadow.hash & table.length - 1;
        shadow.nextInBucket = table[bucket];
        table[bucket] = shadow;
    }

    private static void removeDead() {
        for (Shadow dead = (Shadow) DEAD.poll(); dead != null; dead = (Shadow) DEAD.poll()) {
            int bucket = dead.hash & buckets.length - 1;
            if (buckets[bucket] == dead) {
                buckets[bucket] = dead.nextInBucket;
            } else {
                Shadow before = buckets[bucket];
                while (before != null && before.nextInBucket != dead) {
                    before = before.nextInBucket;
                }
                // A stack overflow in the middle of growing the table may have dropped it.
                if (before != null) {
                    before.nextInBucket = dead.nextInBucket;
                }
            }
            // A dead shadow that is still in use must not keep the rest of its old chain.
            rebuilds++;
            dead.nextInBucket = null;
            rebuilds++;
            size--;
        }
    }
}
