package depot;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Each write is noticed in a way that the agent has no model for. */
public class Seal {
    private static final AtomicReferenceFieldUpdater<Seal, Object> MARK =
            AtomicReferenceFieldUpdater.newUpdater(Seal.class, Object.class, "mark");
    private static int broken;

    private final List<String> notes = new ArrayList<>();
    private final AtomicBoolean isSet = new AtomicBoolean();
    private volatile Object mark;

    public boolean stamp(Object mark) {
        this.mark = mark;
        return true;
    }

    public Object getMark() {
        return mark;
    }

    public Object peel() {
        return MARK.getAndSet(this, null);
    }

    public void weigh() {
        new BigDecimal(String.valueOf(mark));
    }

    public void show(Consumer<Object> reader) {
        reader.accept(mark);
    }

    public void hold() {
        synchronized (mark) {
            Thread.yield();
        }
    }

    public boolean note(String text) {
        notes.add(text);
        return true;
    }

    public Stream<String> notes() {
        return notes.stream();
    }

    public boolean set() {
        isSet.set(true);
        return true;
    }

    public boolean isSet() {
        return isSet.get();
    }

    public boolean amend(String text) {
        notes.set(0, text);
        return true;
    }

    public void file(Map<Object, String> register) {
        register.put(mark, "sealed");
    }

    public boolean breakOpen() {
        broken++;
        return true;
    }

    public static int getBroken() {
        return broken;
    }
}
