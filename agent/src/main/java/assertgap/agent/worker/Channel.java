package assertgap.agent.worker;

import assertgap.agent.output.Json;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;

/** The worker's end of its standard streams, which tests get no hold of. {@code src/runner/process.rs} has the other. */
final class Channel {
    /** Native code and child processes may write to the same stream. */
    private static final String MARK = "\nassertgap ";

    private final BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    private final OutputStream replies = new FileOutputStream(FileDescriptor.out);

    Channel() {
        System.setIn(new ByteArrayInputStream(new byte[0]));
        System.setOut(nowhere());
        System.setErr(nowhere());
    }

    /** The cells of the next command, or null at the end. */
    String[] receive() throws IOException {
        String line = commands.readLine();
        String[] cells = line == null ? null : line.split("\t", -1);
        for (int index = 0; cells != null && index < cells.length; index++) {
            cells[index] = cells[index].replace('\u0001', '\t').replace('\u0002', '\n').replace('\u0003', '\r');
        }
        return cells;
    }

    synchronized void send(Json reply) throws IOException {
        replies.write((MARK + reply.close()).getBytes(StandardCharsets.UTF_8));
    }

    private static PrintStream nowhere() {
        return new PrintStream(new OutputStream() {
            @Override
            public void write(int value) {}

            @Override
            public void write(byte[] bytes, int offset, int length) {}
        });
    }
}
