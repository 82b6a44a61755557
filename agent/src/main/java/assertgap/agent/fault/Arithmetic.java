package assertgap.agent.fault;

import static org.objectweb.asm.Opcodes.*;

/** Runs an operation that has a fault in it. Each is named by the opcode that it has for ints. */
public final class Arithmetic {
    private Arithmetic() {}

    public static int run(int left, int right, int operation, int fault) {
        int other = twin(operation);
        boolean differs = oneThrows(operation, right) || narrow(left, right, operation) != narrow(left, right, other);
        return narrow(left, right, Switch.goesWrong(differs, fault) ? other : operation);
    }

    /** A shift. */
    public static long run(long left, int right, int operation, int fault) {
        return run(left, (long) right, operation, fault);
    }

    public static long run(long left, long right, int operation, int fault) {
        int other = twin(operation);
        boolean differs = oneThrows(operation, right) || wide(left, right, operation) != wide(left, right, other);
        return wide(left, right, Switch.goesWrong(differs, fault) ? other : operation);
    }

    /** A double is so much more precise that rounding its result gives the float's. */
    public static float run(float left, float right, int operation, int fault) {
        float real = (float) floating(left, right, operation);
        float faulty = (float) floating(left, right, twin(operation));
        return Switch.replaces(real, faulty, fault) ? faulty : real;
    }

    public static double run(double left, double right, int operation, int fault) {
        double real = floating(left, right, operation);
        double faulty = floating(left, right, twin(operation));
        return Switch.replaces(real, faulty, fault) ? faulty : real;
    }

    /** The opcode for ints of an arithmetic instruction of any type, or NOP for another instruction. */
    static int operationOf(int opcode) {
        if (opcode >= IADD && opcode <= DNEG) {
            return opcode - (opcode - IADD) % 4;
        }
        return opcode >= ISHL && opcode <= LXOR ? opcode - (opcode - ISHL) % 2 : NOP;
    }

    /** What the fault puts in the operation's place. {@code src/prove/faults/edit.rs} words the same table. */
    private static int twin(int operation) {
        switch (operation) {
            case IADD:
                return ISUB;
            case ISUB:
                return IADD;
            case IMUL:
                return IDIV;
            case IDIV:
            case IREM:
                return IMUL;
            case ISHL:
                return ISHR;
            case ISHR:
            case IUSHR:
                return ISHL;
            case IAND:
                return IOR;
            default:
                return IAND;
        }
    }

    /** Either the operation or its twin divides by zero. */
    private static boolean oneThrows(int operation, long right) {
        return right == 0 && (operation == IMUL || operation == IDIV || operation == IREM);
    }

    private static int narrow(int left, int right, int operation) {
        if (operation == IUSHR) {
            return left >>> right;
        }
        return (int) wide(left, operation == ISHL || operation == ISHR ? right & 31 : right, operation);
    }

    private static long wide(long left, long right, int operation) {
        switch (operation) {
            case IADD:
                return left + right;
            case ISUB:
                return left - right;
            case IMUL:
                return left * right;
            case IDIV:
                return left / right;
            case IREM:
                return left % right;
            case ISHL:
                return left << right;
            case ISHR:
                return left >> right;
            case IUSHR:
                return left >>> right;
            case IAND:
                return left & right;
            case IOR:
                return left | right;
            default:
                return left ^ right;
        }
    }

    private static double floating(double left, double right, int operation) {
        switch (operation) {
            case IADD:
                return left + right;
            case ISUB:
                return left - right;
            case IMUL:
                return left * right;
            case IDIV:
                return left / right;
            default:
                return left % right;
        }
    }
}
