package assertgap.plugin;

/** Ends the build. Its message is all that the user needs. */
public final class Failure extends Exception {
    private static final long serialVersionUID = 1;

    public Failure(String message) {
        super(message);
    }

    public Failure(String attempt, Throwable cause) {
        super(attempt + ": " + cause.getMessage(), cause);
    }
}
