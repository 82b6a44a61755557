package assertgap.agent.program;

import java.util.Arrays;

/** Numbers things, so that instrumented code can name them by a constant. */
public final class Registry<T> {
    private volatile Object[] items = new Object[256];
    private int size;

    public synchronized int add(T item) {
        Object[] room = size < items.length ? items : Arrays.copyOf(items, 2 * size);
        room[size] = item;
        items = room;
        return size++;
    }

    @SuppressWarnings("unchecked")
    public T get(int number) {
        return (T) items[number];
    }
}
