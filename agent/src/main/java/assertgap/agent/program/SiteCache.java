package assertgap.agent.program;

import java.util.Arrays;

/** The sites that one instruction has turned out to be: nearly always one. */
public final class SiteCache {
    private static final Site[] NONE = {};

    private volatile Site[] sites = NONE;

    /** Null if it has fewer. */
    public Site nth(int index) {
        Site[] known = sites;
        return index < known.length ? known[index] : null;
    }

    public Site get(Line line, Site.Kind kind, String member) {
        Site[] known = sites;
        for (Site site : known) {
            if (site.line == line && site.kind == kind && site.member.equals(member)) {
                return site;
            }
        }
        Site[] more = Arrays.copyOf(known, known.length + 1);
        more[known.length] = Site.of(line, kind, member);
        sites = more;
        return more[known.length];
    }
}
