package assertgap.agent.probe.omission;

/** The lines of a statement, which may be running on this thread. */
final class Caller {
    private final String packagePath;
    private final int firstLine;
    private final int lastLine;

    /** The package path is like {@code shop/Cart.java}. */
    Caller(String packagePath, int firstLine, int lastLine) {
        this.packagePath = packagePath;
        this.firstLine = firstLine;
        this.lastLine = lastLine;
    }

    boolean isRunning() {
        for (StackTraceElement frame : new Throwable().getStackTrace()) {
            String type = frame.getClassName();
            String folder = type.substring(0, type.lastIndexOf('.') + 1).replace('.', '/');
            int line = frame.getLineNumber();
            if (firstLine <= line && line <= lastLine && packagePath.equals(folder + frame.getFileName())) {
                return true;
            }
        }
        return false;
    }
}
