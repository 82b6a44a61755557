package tied;

import java.util.function.IntConsumer;

public class Bell {
    public static void ring(IntConsumer listener, int hour) {
        int strokes = hour % 12;
        listener.accept(strokes);
    }
}
