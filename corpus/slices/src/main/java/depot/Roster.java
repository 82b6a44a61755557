package depot;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.maven.model.Developer;
import org.apache.maven.model.Model;

/** Fills in objects whose fields it does not declare: those of a jar, a map's, and those behind a plain setter. */
public class Roster {
    public Developer keeper(String name, String email) {
        Developer keeper = new Developer();
        keeper.setName(name);
        keeper.setEmail(email);
        keeper.setOrganization("depot");
        return keeper;
    }

    public Model crew(String name) {
        Model crew = new Model();
        Developer keeper = new Developer();
        keeper.setId(name);
        crew.getDevelopers().add(keeper);
        return crew;
    }

    public List<Developer> distinct(List<String> names) {
        return names.stream().map(name -> keeper(name, name + "@depot")).distinct().toList();
    }

    public Map<String, Object> shift(String name, int hours) {
        Map<String, Object> shift = new HashMap<>();
        shift.put("name", name);
        shift.put("hours", hours);
        return shift;
    }

    public boolean issue(Badge badge, String name) {
        badge.setHolder(name);
        return true;
    }

    public static class Badge {
        private String holder;

        public String getHolder() {
            return holder;
        }

        public void setHolder(String holder) {
            this.holder = holder;
        }
    }
}
