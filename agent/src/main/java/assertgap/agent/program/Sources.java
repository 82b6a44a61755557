package assertgap.agent.program;

import java.io.File;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Finds the source file of a class, if the project has it. */
public final class Sources {
    private final Map<String, List<SourceFile>> byPackagePath = new HashMap<>();
    private final Set<String> packages = new HashSet<>();
    /** For the path of each production file whose classes were found, when the oldest of them was written. */
    public final Map<String, Long> compiled = new ConcurrentHashMap<>();

    /** The package path is like {@code shop/Cart.java}. */
    public void add(String packagePath, SourceFile file) {
        byPackagePath.computeIfAbsent(packagePath, key -> new ArrayList<>(1)).add(file);
        packages.add(packageOf(packagePath));
    }

    /** A cheap test that spares parsing most library classes. */
    public boolean mayHold(String className) {
        return packages.contains(packageOf(className));
    }

    /** Where several modules have such a file, the one that holds {@code location} wins. Null for a library's class. */
    public SourceFile find(String className, String fileName, String location) {
        // A class compiled without debugging information names no file; neither does a generated proxy.
        if (fileName == null) {
            return null;
        }
        SourceFile best = null;
        for (SourceFile file : byPackagePath.getOrDefault(packageOf(className) + fileName, Collections.emptyList())) {
            if (best == null || fit(file, location) > fit(best, location)) {
                best = file;
            }
        }
        if (best != null && best.kind == SourceFile.Kind.PRODUCTION) {
            File container = new File(location);
            long millis = (container.isFile() ? container : new File(container, className + ".class")).lastModified();
            if (millis > 0 && millis < compiled.getOrDefault(best.path, Long.MAX_VALUE)) {
                compiled.put(best.path, millis);
            }
        }
        return best;
    }

    private static int fit(SourceFile file, String location) {
        return location.contains(file.module + "/") ? file.module.length() : -1;
    }

    private static String packageOf(String name) {
        return name.substring(0, name.lastIndexOf('/') + 1);
    }
}
