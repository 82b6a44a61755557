package assertgap.agent.program;

/** An instrumented method. Its strings are interned, so identity compares them. */
public final class MethodInfo {
    private static final String LAMBDA = "lambda$";

    public final ClassInfo owner;
    public final String name;
    /** Equal to the {@link CallSite#signature} of the calls that may reach it directly. */
    public final String signature;
    /** The method whose source holds it: itself, unless it is a lambda. */
    public final String enclosing;
    public final int parameters;
    /** {@link Line#NO_POINT} unless it is a production method that someone wrote. */
    public final int point;
    /** A compiler's accessor or a Lombok method, whose writes belong to the line that calls it. */
    public final boolean borrowsLine;
    /** It only stores its parameter in a field, so the write belongs to the production statement that calls it. */
    public final boolean isPlainSetter;
    public final boolean isTest;
    public final boolean isLambda;
    public final boolean isConstructor;
    public final boolean isInitialiser;

    public MethodInfo(ClassInfo owner, String name, String descriptor, int parameters, int point, boolean borrowsLine, boolean isPlainSetter) {
        this.owner = owner;
        this.name = name.intern();
        this.signature = CallSite.signature(owner.name, name, descriptor);
        this.parameters = parameters;
        this.point = point;
        this.borrowsLine = borrowsLine;
        this.isPlainSetter = isPlainSetter;
        this.isTest = owner.source.kind == SourceFile.Kind.TEST;
        this.isLambda = name.startsWith(LAMBDA);
        this.isConstructor = name.equals("<init>");
        this.isInitialiser = name.equals("<clinit>");
        int end = name.lastIndexOf('$');
        this.enclosing = isLambda && end > LAMBDA.length() ? name.substring(LAMBDA.length(), end).intern() : this.name;
    }
}
