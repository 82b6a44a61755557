package assertgap.agent.fault;

import assertgap.agent.held.Hands;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.objectweb.asm.Opcodes;

/** What compiled-in faults ask as they run: whether to go wrong. At most one is on; in a survey each only reports. */
public final class Switch {
    public static final int NONE = -1;

    /** By fault: whether its code must call this class at all. */
    public static boolean[] armed = {};

    /** The files whose static initialisers a thread is in, outermost first. */
    private static final ThreadLocal<List<String>> INITIALISING = new ThreadLocal<List<String>>() {
        @Override
        protected List<String> initialValue() {
            return new ArrayList<>();
        }
    };
    /** Spares most calls a look at the thread's own list. */
    private static volatile int initialisers;

    private static volatile Survey survey;
    private static volatile int active = NONE;
    private static volatile boolean actsInInitialisers;
    private static volatile boolean infected;

    private Switch() {}

    /** A class that outlives the run must be initialised by the real code. */
    public static void turnOn(int fault, boolean inInitialisers) {
        infected = false;
        actsInInitialisers = inInitialisers;
        active = fault;
        if (fault != NONE) {
            armed[fault] = true;
        }
    }

    public static void turnOff() {
        int fault = active;
        active = NONE;
        if (fault != NONE) {
            armed[fault] = false;
        }
    }

    /** Whether the fault has changed a value since it was turned on. */
    public static boolean isInfected() {
        return infected;
    }

    /** Null ends the survey. */
    public static void reportTo(Survey newSurvey) {
        survey = newSurvey;
        Arrays.fill(armed, newSurvey != null);
    }

    public static synchronized void enterInitialiser(String path) {
        INITIALISING.get().add(path);
        initialisers++;
    }

    public static synchronized void leaveInitialiser() {
        List<String> paths = INITIALISING.get();
        paths.remove(paths.size() - 1);
        initialisers--;
    }

    /** Whether to take the faulty way here, given whether that differs from the real one. */
    public static boolean goesWrong(boolean differs, int fault) {
        boolean isInitialising = initialisers > 0 && !INITIALISING.get().isEmpty();
        Survey watching = survey;
        if (watching != null) {
            watching.reached(fault, differs, isInitialising ? INITIALISING.get() : null);
            return false;
        }
        if (!differs || fault != active || isInitialising && !actsInInitialisers) {
            return false;
        }
        infected = true;
        Hands.infected();
        return true;
    }

    public static boolean replaces(int real, int faulty, int fault) {
        return armed[fault] && goesWrong(real != faulty, fault);
    }

    public static boolean replaces(long real, long faulty, int fault) {
        return armed[fault] && goesWrong(real != faulty, fault);
    }

    public static boolean replaces(float real, float faulty, int fault) {
        return armed[fault] && goesWrong(Float.compare(real, faulty) != 0, fault);
    }

    public static boolean replaces(double real, double faulty, int fault) {
        return armed[fault] && goesWrong(Double.compare(real, faulty) != 0, fault);
    }

    public static boolean replaces(Object real, Object faulty, int fault) {
        return armed[fault] && goesWrong(real != faulty, fault);
    }

    /** A {@code condition} always jumps, and a {@code boundary} does the opposite for equal operands. Either may be NONE. */
    public static boolean jumps(int left, int right, int opcode, int condition, int boundary) {
        boolean real = compare(left, right, opcode);
        boolean isForced = condition != NONE && goesWrong(!real, condition);
        boolean isMoved = boundary != NONE && goesWrong(left == right, boundary);
        return real != (isForced || isMoved);
    }

    public static boolean jumps(Object left, Object right, int opcode, int condition, int boundary) {
        return jumps(0, left == right ? 0 : 1, opcode, condition, boundary);
    }

    private static boolean compare(int left, int right, int opcode) {
        switch (opcode) {
            case Opcodes.IFEQ:
                return left == right;
            case Opcodes.IFNE:
                return left != right;
            case Opcodes.IFLT:
                return left < right;
            case Opcodes.IFGE:
                return left >= right;
            case Opcodes.IFGT:
                return left > right;
            default:
                return left <= right;
        }
    }
}
