package assertgap.agent;

import assertgap.agent.fault.Plan;
import assertgap.agent.probe.Probe;
import assertgap.agent.program.Library;
import assertgap.agent.program.Role;
import assertgap.agent.program.SourceFile;
import assertgap.agent.program.Sources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The file of tab-separated lines that {@code src/trace/record/configuration.rs} writes. */
final class Configuration {
    final Sources sources = new Sources();
    final List<String> classFolders = new ArrayList<>();
    /** Null when nothing is to be recorded. */
    Path out;
    /** Where to record how this JVM started, if not in {@link #out}. */
    Path launches;
    /** Null unless this JVM is a worker. */
    Plan plan;

    /** Also fills {@link Library} and {@link Probe}. */
    Configuration(Path file) throws IOException {
        for (String line : Files.readAllLines(file)) {
            apply(line.split("\t", -1));
        }
    }

    private void apply(String[] cells) throws IOException {
        switch (cells[0]) {
            case "out":
                out = Paths.get(cells[1]);
                break;
            case "launches":
                launches = Paths.get(cells[1]);
                break;
            case "worker":
                plan = new Plan();
                break;
            case "fault":
                plan.add(Integer.parseInt(cells[1]), cells[2], cells[3], Integer.parseInt(cells[4]), Integer.parseInt(cells[5]));
                break;
            case "probe":
                Probe.configure(cells);
                break;
            case "source":
                sources.add(cells[2], new SourceFile(cells[3], SourceFile.Kind.valueOf(cells[1]), cells[4]));
                break;
            case "classes":
                classFolders.add(cells[1]);
                break;
            case "shared-roles":
            case "roles":
                Library.add(cells[0].equals("shared-roles"), roles(cells[1]), cells[2], Arrays.copyOfRange(cells, 3, cells.length));
                break;
            default:
                throw new IOException("this agent was built for another release of assertgap: it does not know `" + cells[0] + "`");
        }
    }

    private static Set<Role> roles(String names) {
        Set<Role> roles = EnumSet.noneOf(Role.class);
        for (String name : names.split(" ")) {
            if (!name.isEmpty()) {
                roles.add(Role.valueOf(name.toUpperCase(Locale.ROOT).replace('-', '_')));
            }
        }
        return roles;
    }
}
