package assertgap.agent.probe;

import assertgap.agent.probe.displacement.Displacement;
import assertgap.agent.probe.displacement.Displacer;
import assertgap.agent.probe.omission.Omission;
import assertgap.agent.probe.omission.Omitter;
import assertgap.agent.program.Registry;
import assertgap.agent.program.Sources;
import java.lang.instrument.Instrumentation;
import java.util.ArrayList;
import java.util.List;

/** Looks into running tests for `fix`. src/fix/lab.rs writes its configuration and its orders, and reads its answers. */
public final class Probe {
    static final Registry<Station> STATIONS = new Registry<>();

    private static final List<Place> PLACES = new ArrayList<>();

    /** Null between orders. */
    private static volatile Survey survey;

    private Probe() {}

    /** Takes a line of the configuration whose first cell is {@code probe}. */
    public static void configure(String[] cells) {
        switch (cells[1]) {
            case "place":
                PLACES.add(new Place(cells));
                break;
            case "omit":
                Omission.add(cells[2], cells[3], Integer.parseInt(cells[4]), Integer.parseInt(cells[5]), cells[6].equals("field"), cells[7]);
                break;
            case "beneath":
                Omission.confine(cells[2], cells[3], Integer.parseInt(cells[4]), Integer.parseInt(cells[5]));
                break;
            case "displace":
                Displacement.choose(cells[2]);
                break;
            default:
                throw new IllegalArgumentException("this agent was built for another release of assertgap: it does not know `" + cells[1] + "`");
        }
    }

    /** Called in a worker, after the runner has added its own transformers. */
    public static void install(Instrumentation instrumentation, Sources sources) {
        Displacer.install(instrumentation);
        Omitter.install(instrumentation, sources);
        if (!PLACES.isEmpty()) {
            instrumentation.addTransformer(new ProbeInserter(sources, PLACES));
        }
    }

    /** Called before the fixtures of a test. The order is the id of an omission, and then what {@link Survey} takes. */
    public static void begin(String order) {
        String[] cells = order.split("\t", -1);
        survey = new Survey(cells);
        Omission.switchOn(cells[0]);
    }

    /** The answer to that order. */
    public static String end() {
        Survey finished = survey;
        survey = null;
        Omission.switchOn("");
        return finished.answer();
    }

    /** A hook: a call has given a result that the test does not keep. */
    public static void result(Object value, int station, int index) {
        Survey current = survey;
        if (current != null) {
            current.keep(STATIONS.get(station), index, value);
        }
    }

    /** A hook: the test has come to a place, with these values in its variables. */
    public static void look(Object[] values, Class<?> testClass, int station) {
        Survey current = survey;
        if (current != null) {
            current.visit(STATIONS.get(station), testClass, values);
        }
    }

    /** A list inside a cell. */
    static String[] items(String cell) {
        return cell.isEmpty() ? new String[0] : cell.split("\u001e");
    }
}
