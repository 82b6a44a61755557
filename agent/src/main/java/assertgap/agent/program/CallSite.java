package assertgap.agent.program;

import java.util.Collections;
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
    /** Another thread may act on it before it returns. */
    public final boolean signals;
    public final boolean isConstructor;
    public final boolean isInJdk;
    public final SiteCache sites = new SiteCache();
    private final ClassInfo caller;
    /** One bit for each role; negative until they are looked up. */
    private volatile long roles = -1;

    public CallSite(ClassInfo caller, String owner, String name, String descriptor, int parameters, boolean forEffect) {
        this.caller = caller;
        this.owner = owner;
        this.name = name;
        this.descriptor = descriptor;
        this.signature = signature(owner, name, descriptor);
        this.parameters = parameters;
        this.forEffect = forEffect;
        this.isConstructor = name.equals("<init>");
        this.isInJdk = owner.startsWith("java/");
        Set<Role> known = isInJdk ? Library.rolesIn(owner, name) : Collections.emptySet();
        this.resizes = known.contains(Role.RESIZES);
        this.signals = known.contains(Role.SIGNALS);
    }

    public boolean has(Role role) {
        return (roles() >> role.ordinal() & 1) != 0;
    }

    public boolean hasAnyRole() {
        return roles() != 0;
    }

    /** As in {@code shop.Mailer.send}. */
    public String member() {
        return owner.replace('/', '.') + '.' + name;
    }

    private long roles() {
        long known = roles;
        return known >= 0 ? known : lookUpRoles();
    }

    private long lookUpRoles() {
        long bits = 0;
        for (Role role : Library.roles(owner, name, caller.loader())) {
            bits |= 1L << role.ordinal();
        }
        if (isInJdk && name.startsWith("add") && descriptor.startsWith("(IL")) {
            // Unlike its overload without a position, this throws when the list is too short.
            bits |= 1L << Role.DEMANDS.ordinal();
        }
        roles = bits;
        return bits;
    }

    static String signature(String owner, String name, String descriptor) {
        return ((name.equals("<init>") ? owner : name) + descriptor).intern();
    }
}
