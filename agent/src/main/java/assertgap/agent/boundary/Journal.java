package assertgap.agent.boundary;

import assertgap.agent.boundary.Boundaries.Outcome;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;

/**
 * An unbuffered line for each event in this JVM, which survives a kill. From it src/trace/build/journal.rs shows
 * progress and tells why a run broke off.
 */
final class Journal {
    private static final String[] FRAMEWORKS = {"org.junit.", "junit.", "org.testng."};

    /** Null when nobody asked for a journal. */
    private final OutputStream file;

    private Journal(OutputStream file) {
        this.file = file;
    }

    static Journal open() {
        String folder = System.getProperty("assertgap.journal");
        if (folder == null) {
            return new Journal(null);
        }
        try {
            Journal journal = new Journal(new FileOutputStream(newFile(folder)));
            Runtime.getRuntime().addShutdownHook(new Thread("assertgap-journal") {
                @Override
                public void run() {
                    journal.close();
                }
            });
            return journal;
        } catch (IOException cause) {
            throw new UncheckedIOException(cause);
        }
    }

    /** Not File.createTempFile, which would fix the JDK's temporary folder before a test can choose one. */
    private static File newFile(String folder) throws IOException {
        for (int number = 0; ; number++) {
            File file = new File(folder, Integer.toString(number));
            if (file.createNewFile()) {
                return file;
            }
        }
    }

    void started(String testId) {
        write("STARTED", testId);
    }

    void finished(String testId, Outcome outcome) {
        write(outcome.name(), testId);
    }

    private void close() {
        for (StackTraceElement[] stack : Thread.getAllStackTraces().values()) {
            StackTraceElement caller = exitCallerUnderFramework(stack);
            if (caller != null) {
                write("EXITED", caller.toString());
            }
        }
        write("ENDED", "");
    }

    /** Who called System.exit, if that was code which a test framework was running. */
    private static StackTraceElement exitCallerUnderFramework(StackTraceElement[] stack) {
        StackTraceElement caller = null;
        for (int depth = 1; depth < stack.length; depth++) {
            if (isExit(stack[depth - 1]) && !isExit(stack[depth]) && !isFramework(stack[depth])) {
                caller = stack[depth];
            } else if (caller != null && isFramework(stack[depth])) {
                return caller;
            }
        }
        return null;
    }

    private static boolean isExit(StackTraceElement frame) {
        return frame.getMethodName().equals("exit") && frame.getClassName().startsWith("java.lang.");
    }

    private static boolean isFramework(StackTraceElement frame) {
        for (String prefix : FRAMEWORKS) {
            if (frame.getClassName().startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }

    private synchronized void write(String event, String detail) {
        if (file == null) {
            return;
        }
        try {
            file.write((event + ' ' + detail.replace('\n', ' ') + '\n').getBytes(StandardCharsets.UTF_8));
        } catch (IOException cause) {
            throw new UncheckedIOException(cause);
        }
    }
}
