package assertgap.agent.probe;

import java.util.Arrays;
import java.util.List;

/** The statement that an assertion at a place would be about. */
final class Focus {
    final String place;
    final int firstLine;
    final int lastLine;
    /** What its calls are made on, or give back. */
    final String[] subjects;
    /** The names among its arguments. */
    final String[] inputs;
    /** The variables that it gives a value, if the others can at best look like its output. Otherwise null. */
    final List<String> outputs;

    Focus(String cell) {
        String[] parts = cell.split("\u001f", -1);
        place = parts[0];
        firstLine = Integer.parseInt(parts[1]);
        lastLine = Integer.parseInt(parts[2]);
        subjects = Probe.items(parts[3]);
        inputs = Probe.items(parts[4]);
        outputs = parts.length > 5 ? Arrays.asList(Probe.items(parts[5])) : null;
    }
}
