package assertgap.agent.program;

import assertgap.agent.label.Atoms;
import assertgap.agent.label.Labels;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A production line that writes one field, or calls one method of a mock. Sites are found as they run. */
public final class Site {
    public enum Kind {
        ASSIGNMENT,
        CONTENTS,
        MOCK_CALL,
        /** It sets a field that has no source of the project's, or a key of a map. */
        PROPERTY
    }

    private static final Map<String, Site> KNOWN = new HashMap<>();
    private static final List<Site> UNREPORTED = new ArrayList<>();

    public final Line line;
    public final Kind kind;
    public final String member;
    /** Sites are numbered from zero. */
    public final int ordinal = KNOWN.size();
    public final int point = Program.reserveAtoms(1);
    /** What all of the site's writes carry. */
    public final int label = Labels.constant(Atoms.of(point));

    private Site(Line line, Kind kind, String member) {
        this.line = line;
        this.kind = kind;
        this.member = member;
    }

    static synchronized Site of(Line line, Kind kind, String member) {
        String key = line.id + " " + kind + " " + member;
        Site site = KNOWN.get(key);
        if (site == null) {
            site = new Site(line, kind, member);
            KNOWN.put(key, site);
            UNREPORTED.add(site);
        }
        return site;
    }

    /** The sites that were found since the last call. */
    public static synchronized List<Site> takeNew() {
        List<Site> sites = new ArrayList<>(UNREPORTED);
        UNREPORTED.clear();
        return sites;
    }
}
