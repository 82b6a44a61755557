package assertgap.agent.program;

import java.util.Set;

/** An instruction that calls a method. What a library does there is looked up when that first matters. */
public final class CallSite {
    public final String owner;
    public final String name;
    public final String descriptor;
    public final String signature;
    public final int parameters;
    /** The call is void, or its result is dropped. */
    public final boolean forEffect;
    /** If it changes a container, it changes its size. */
    public final boolean resizes;
    public final SiteCache sites = new SiteCache();
    private final ClassInfo caller;
    private volatile Set<Role> roles;

    public CallSite(ClassInfo caller, String owner, String name, String descriptor, int parameters, boolean forEffect) {
        this.caller = caller;
        this.owner = owner;
        this.name = name;
        this.descriptor = descriptor;
        this.signature = signature(owner, name, descriptor);
        this.parameters = parameters;
        this.forEffect = forEffect;
        this.resizes = owner.startsWith("java/") && Library.rolesIn(owner, name).contains(Role.RESIZES);
    }

    public boolean has(Role role) {
        return roles().contains(role);
    }

    public Set<Role> roles() {
        Set<Role> known = roles;
        if (known == null) {
            known = Library.roles(owner, name, caller.loader());
            roles = known;
        }
        return known;
    }

    public boolean isConstructor() {
        return name.equals("<init>");
    }

    /** As in {@code shop.Mailer.send}. */
    public String member() {
        return owner.replace('/', '.') + '.' + name;
    }

    static String signature(String owner, String name, String descriptor) {
        return ((name.equals("<init>") ? owner : name) + descriptor).intern();
    }
}
