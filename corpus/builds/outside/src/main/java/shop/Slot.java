package shop;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.temporal.IsoFields;
import java.util.Base64;
import java.util.Calendar;
import java.util.Date;

/** Each field but `visits` and `banner` gets its value from the day or the machine. */
public class Slot {
    int visits;
    String banner = "";
    int day = -1, month = -1, week = -1, year = -1, hour = -1, weekend = -1;
    String token = "", header = "", tail = "", password = "", filed = "", user = "", host = "";
    int pin, length;

    /** Reflection hides the source of a value from the analysis, which would otherwise exempt it. */
    private static Object ask(Class<?> type, String method) throws ReflectiveOperationException {
        return type.getMethod(method).invoke(null);
    }

    public boolean stamp() throws ReflectiveOperationException {
        Calendar calendar = (Calendar) ask(Calendar.class, "getInstance");
        LocalDate today = (LocalDate) ask(LocalDate.class, "now");
        day = calendar.get(Calendar.DAY_OF_MONTH);
        month = today.getMonthValue();
        week = today.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
        year = Integer.parseInt(String.format("%ty", Date.class.getConstructor().newInstance()));
        hour = ((LocalTime) ask(LocalTime.class, "now")).getHour();
        weekend = today.getDayOfWeek().getValue() / 6;
        visits++;
        return true;
    }

    public boolean logIn() throws IOException {
        token = System.getenv("SHOP_TOKEN");
        password = System.getProperty("shop.password");
        filed = Files.readAllLines(Paths.get("local.properties")).get(0);
        banner = Files.readAllLines(Paths.get("src/test/resources/banner.txt")).get(0);
        user = System.getProperty("user.name");
        host = InetAddress.getLocalHost().getHostName();
        return true;
    }

    /** Throws without its variables. */
    public boolean sign() {
        header = Base64.getEncoder().encodeToString(System.getenv("SHOP_TOKEN").getBytes());
        tail = System.getenv("SHOP_TOKEN").substring(4);
        length = System.getenv("SHOP_TOKEN").length();
        visits += 2;
        return true;
    }

    /** True only with the real value. */
    public boolean unlock() {
        pin = Integer.parseInt(System.getenv("SHOP_PIN"));
        visits += 3;
        return System.getenv("SHOP_PIN").startsWith("4");
    }
}
