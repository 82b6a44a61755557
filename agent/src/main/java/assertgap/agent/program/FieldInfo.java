package assertgap.agent.program;

/** A declared field. There is one instance for each, so identity compares them. */
public final class FieldInfo {
    /** As in {@code shop.Cart.total}. */
    public final String name;
    /** A field of a production class, so that assigning it is a write. */
    public final boolean isState;
    final boolean isVolatile;

    FieldInfo(String name, boolean isState, boolean isVolatile) {
        this.name = name;
        this.isState = isState;
        this.isVolatile = isVolatile;
    }

    public String simpleName() {
        return name.substring(name.lastIndexOf('.') + 1);
    }
}
