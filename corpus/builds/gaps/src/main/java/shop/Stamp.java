package shop;

import java.io.File;
import java.time.LocalDate;

public class Stamp {
    private long time;
    private int serial;
    private int folderLength;
    private int day;

    public boolean press() {
        time = System.nanoTime();
        serial = new Object().hashCode();
        folderLength = new File("").getAbsolutePath().length();
        day = LocalDate.now().getDayOfYear();
        return true;
    }

    public long getTime() {
        return time;
    }

    public int getSerial() {
        return serial;
    }

    public int getFolderLength() {
        return folderLength;
    }

    public int getDay() {
        return day;
    }
}
