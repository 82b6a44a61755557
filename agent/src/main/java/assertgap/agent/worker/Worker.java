package assertgap.agent.worker;

import assertgap.agent.boundary.Boundaries;
import assertgap.agent.fault.Catalogue;
import assertgap.agent.fault.Fuel;
import assertgap.agent.fault.Plan;
import assertgap.agent.fault.Schemata;
import assertgap.agent.fault.Survey;
import assertgap.agent.fault.Switch;
import assertgap.agent.held.Difference;
import assertgap.agent.held.Hands;
import assertgap.agent.held.Watch;
import assertgap.agent.output.Json;
import assertgap.agent.probe.Probe;
import assertgap.agent.program.Sources;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A JVM that stays warm, and runs tests when {@code src/runner} asks. It decides nothing. */
public final class Worker implements Boundaries.Listener {
    private static Worker instance;

    private final Sources sources;
    private final Schemata schemata;
    private final Watchdog watchdog = new Watchdog();
    private Frameworks frameworks;
    /** Holds the project's classes that outlive a fault. */
    private ClassLoader warm = ClassLoader.getSystemClassLoader();
    private ClassLoader loader = warm;
    /** This JVM serves one fault, and then ends. */
    private boolean isDisposable;
    private volatile Run run;

    /** The cells of a command that runs tests. */
    private static final class Order {
        final int fault;
        final long nanos;
        final long ticks;
        final long bytes;
        /** For {@link Probe} or, in a comparison, the class that holds the fault. */
        final String detail;
        final String className;
        final Set<String> tests;

        Order(String[] cells) {
            fault = Integer.parseInt(cells[1]);
            nanos = Long.parseLong(cells[2]);
            ticks = Long.parseLong(cells[3]);
            bytes = Long.parseLong(cells[4]);
            detail = cells[5];
            className = cells[6].substring(0, cells[6].indexOf('#'));
            tests = new LinkedHashSet<>(Arrays.asList(cells).subList(6, cells.length));
        }
    }

    private Worker(Sources sources, Plan plan) {
        this.sources = sources;
        this.schemata = new Schemata(sources, plan);
    }

    public static void install(Instrumentation instrumentation, Sources sources, Plan plan) {
        instance = new Worker(sources, plan);
        instrumentation.addTransformer(instance.schemata);
        Probe.install(instrumentation, sources);
        Boundaries.install(instrumentation, instance);
    }

    /** Takes the names of the frameworks that the build used. */
    public static void main(String[] arguments) throws IOException {
        Channel channel = new Channel();
        instance.frameworks = new Frameworks(Arrays.asList(arguments));
        try {
            for (String[] cells = channel.receive(); cells != null; cells = channel.receive()) {
                Json reply = new Json().open("reply");
                instance.obey(cells, reply);
                channel.send(reply);
            }
        } catch (IOException | RuntimeException | Error cause) {
            channel.send(new Json().open("error").field("message", cause.toString()));
        }
        // Shutdown hooks remove what tests left behind, but may hang.
        instance.watchdog.allow(0);
        System.exit(0);
    }

    @Override
    public void started(String testId) {
        Run current = run;
        if (current != null) {
            current.started(testId);
        }
    }

    @Override
    public void finished(String testId, Boundaries.Outcome outcome) {
        Run current = run;
        if (current != null) {
            current.finished(testId, outcome);
        }
    }

    private void obey(String[] cells, Json reply) throws IOException {
        switch (cells[0]) {
            case "properties":
                pairs(cells, 1).forEach(System::setProperty);
                break;
            case "sites":
                Catalogue.list(Paths.get(cells[1]), pairs(cells, 2), reply.list("sites"));
                reply.endList();
                break;
            case "enter":
                loader = new FreshLoader(sources);
                break;
            case "last":
                isDisposable = true;
                break;
            case "leave":
                loader = warm;
                break;
            case "renew":
                warm = new FreshLoader(sources);
                loader = warm;
                break;
            case "compare":
                compare(new Order(cells), reply);
                break;
            default:
                runOnce(new Order(cells), cells[0].equals("survey"), reply);
        }
    }

    private static Map<String, String> pairs(String[] cells, int first) {
        Map<String, String> pairs = new HashMap<>();
        for (int index = first; index < cells.length; index += 2) {
            pairs.put(cells[index], cells[index + 1]);
        }
        return pairs;
    }

    private void runOnce(Order order, boolean isSurvey, Json reply) {
        Run next = new Run(order.tests);
        if (isSurvey) {
            next.survey = new Survey();
            Switch.reportTo(next.survey);
        }
        if (!order.detail.isEmpty()) {
            Probe.begin(order.detail);
        }
        reply.field("end", execute(order, order.fault, next, reply)).field("is_infected", Switch.isInfected());
        if (isSurvey) {
            Switch.reportTo(null);
            reply.strings("untouched", schemata.failures);
        }
        reply.field("answer", order.detail.isEmpty() ? "" : Probe.end());
        next.describe(reply);
    }

    /** With the fault, without it, and both again if anything differs. */
    private void compare(Order order, Json reply) {
        Watch faulty = watch(order, order.fault, null);
        Watch real = faulty == null ? null : watch(order, Switch.NONE, faulty);
        List<Difference> found = real == null ? new ArrayList<>() : Difference.between(real, faulty);
        // Invocations may come in another order each time, and then differ alike by chance.
        for (int round = 0; !found.isEmpty() && round < (faulty.hasSeveralInvocations() ? 3 : 1); round++) {
            Watch faultyAgain = watch(order, order.fault, faulty);
            Watch realAgain = faultyAgain == null ? null : watch(order, Switch.NONE, faulty);
            found.removeIf(difference -> realAgain == null || !difference.recursIn(realAgain, faultyAgain));
        }
        if (!found.isEmpty()) {
            found.get(0).describe(reply.field("test", order.tests.iterator().next()));
        }
    }

    /** Null unless the test passes. */
    private Watch watch(Order order, int fault, Watch first) {
        loader = loader == warm ? warm : new FreshLoader(sources);
        Run next = new Run(order.tests);
        try {
            next.watch = new Watch(first, Class.forName(order.detail, false, loader));
        } catch (ClassNotFoundException | LinkageError hidden) {
            next.watch = new Watch(first, null);
        }
        Hands.reportTo(next.watch);
        String end = execute(order, fault, next, new Json().open("unused"));
        Hands.reportTo(null);
        return end.equals("Passed") ? next.watch : null;
    }

    private String execute(Order order, int fault, Run next, Json reply) {
        Thread.currentThread().setContextClassLoader(loader);
        run = next;
        String end;
        Fuel.limit(order.ticks, order.bytes);
        watchdog.allow(order.nanos / 1_000_000);
        Switch.turnOn(fault, loader != warm || isDisposable);
        try {
            Class<?> type = Class.forName(order.className, false, loader);
            reply.field("is_judged_whole", Frameworks.isJudgedWhole(type));
            end = frameworks.driverOf(type).run(type, order.tests) && !next.hasFailed() ? "Passed" : "Failed";
        } catch (ReflectiveOperationException | RuntimeException | Error thrown) {
            Throwable cause = thrown;
            while (cause.getCause() != null && !(cause instanceof OutOfMemoryError)) {
                cause = cause.getCause();
            }
            end = cause instanceof OutOfMemoryError ? "OutOfMemory" : "Failed";
            reply.field("trouble", cause.toString());
        }
        Switch.turnOff();
        boolean isLate = watchdog.release();
        boolean isSpent = Fuel.release();
        Thread.interrupted();
        Boundaries.forgetRunningTest();
        run = null;
        return isLate ? "OutOfTime" : isSpent ? "OutOfFuel" : end;
    }
}
